import { useCallback, useEffect, useRef, useState } from 'react';
import type { Playback } from './playback.js';
import { useTicks } from './use-ticks.js';

/** Plays an address or a file. The caller gives the duration, since a browser's own recordings state none. */
export function useFilePlayback(source: string | Blob | undefined, duration: number, autoplay = false) {
  const element = useRef<HTMLAudioElement>(null);
  const [isPlaying, setPlaying] = useState(false);
  const [position, setPosition] = useState(0);
  const [hasFailed, setFailed] = useState(false);

  useEffect(() => {
    if (!source) return;
    const address = typeof source === 'string' ? source : URL.createObjectURL(source);
    const audio = Object.assign(new Audio(address), { autoplay });
    const leaving = new AbortController();
    const follow = () => {
      setPlaying(!audio.paused && !audio.error);
      setPosition(audio.currentTime);
      setFailed(audio.error !== null);
    };
    for (const event of ['loadstart', 'play', 'pause', 'seeking', 'error']) {
      audio.addEventListener(event, follow, { signal: leaving.signal });
    }
    element.current = audio;
    return () => {
      leaving.abort();
      audio.removeAttribute('src');
      audio.load();
      URL.revokeObjectURL(address);
    };
  }, [source, autoplay]);

  useTicks(isPlaying, () => setPosition(element.current?.currentTime ?? 0));

  const play = useCallback(() => {
    // A failure to play comes as an event too.
    element.current?.play().catch(() => undefined);
  }, []);
  const seek = useCallback((seconds: number) => {
    if (element.current) element.current.currentTime = seconds;
  }, []);
  const toggle = () => {
    if (isPlaying) element.current?.pause();
    else play();
  };
  return { ...({ isPlaying, position, duration, toggle, seek } satisfies Playback), play, hasFailed };
}
