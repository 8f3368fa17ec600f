import { Pause, Play } from 'lucide-react';
import type { Voice } from '../api/types.js';
import type { Previews } from '../audio/use-previews.js';
import { IconButton } from './icon-button.js';

export function PreviewButton({ voice, previews }: { voice: Voice; previews: Previews }) {
  const isPlaying = previews.playingId === voice.id;
  return (
    <IconButton
      icon={isPlaying ? Pause : Play}
      label={`${isPlaying ? 'Pause' : 'Preview'} ${voice.name}`}
      variant={isPlaying ? 'filled' : 'light'}
      color="reed"
      radius="xl"
      loading={previews.loadingId === voice.id}
      onClick={() => previews.toggle(voice)}
    />
  );
}
