import { ActionIcon, Group, Text } from '@mantine/core';
import { Pause, Play } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import type { Playback } from '../audio/playback.js';
import { formatClock } from '../format.js';
import classes from './player.module.css';

/** `children` picture the audio, from left to right. The part that is still to be heard is faded. */
export function Player({ playback, children }: { playback: Playback; children?: ReactNode }) {
  const { isPlaying, position, duration, toggle, seek } = playback;
  const heard = { '--heard': `${duration && (100 * position) / duration}%` } as CSSProperties;
  return (
    <Group wrap="nowrap" gap="sm">
      <ActionIcon size={40} radius="xl" aria-label={isPlaying ? 'Pause' : 'Play'} onClick={toggle}>
        {isPlaying ? <Pause fill="currentColor" /> : <Play fill="currentColor" />}
      </ActionIcon>
      <div className={classes.track}>
        <div className={classes.picture} style={heard} aria-hidden>
          {children ?? <div className={classes.line} />}
        </div>
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={`${formatClock(position)} of ${formatClock(duration)}`}
          max={duration}
          step="any"
          value={position}
          onChange={({ target }) => seek(target.valueAsNumber)}
        />
      </div>
      <Text size="xs" c="dimmed" className={classes.clock}>
        {formatClock(position)} / {formatClock(duration)}
      </Text>
    </Group>
  );
}
