import { useState } from 'react';
import type { PcmPlayer } from './pcm-player.js';
import type { Playback } from './playback.js';
import { useTicks } from './use-ticks.js';

const stateOf = ({ isPlaying, position, duration }: PcmPlayer) => ({ isPlaying, position, duration });

export function usePcmPlayback(player: PcmPlayer, isArriving: boolean): Playback {
  const [state, setState] = useState(() => stateOf(player));
  useTicks(state.isPlaying || isArriving || state.duration !== player.duration, () => {
    if (player.hasEnded) player.pause();
    setState(stateOf(player));
  });
  return {
    ...state,
    toggle() {
      if (player.isPlaying) player.pause();
      else player.play();
      setState(stateOf(player));
    },
    seek(position) {
      player.seek(position);
      setState(stateOf(player));
    },
  };
}
