import { notifications } from '@mantine/notifications';
import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { request } from '../api/client.js';
import { adviceOn } from '../api/errors.js';
import type { Voice } from '../api/types.js';
import { greetingIn } from './greetings.js';
import { useFilePlayback } from './use-file-playback.js';

async function fetchPreview({ id, language }: Voice): Promise<Blob> {
  const fields = { text: greetingIn(language), voice_id: id, output_format: 'mp3', history: false };
  return (await request('POST', '/v1/tts', fields)).blob();
}

/** Plays one voice at a time. A preview is billed like any speech, so it is made only once. */
export function usePreviews() {
  const [voice, setVoice] = useState<Voice>();
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['preview', voice?.id],
    queryFn: () => fetchPreview(voice as Voice),
    enabled: voice !== undefined,
    staleTime: 'static',
    gcTime: Infinity,
    refetchOnWindowFocus: false,
  });
  const playback = useFilePlayback(data, 0, true);

  useEffect(() => {
    if (!error) return;
    notifications.show({ color: 'red', title: 'No preview', message: `${error.message} ${adviceOn(error) ?? ''}` });
  }, [error]);

  return {
    loadingId: isFetching ? voice?.id : undefined,
    playingId: data && playback.isPlaying ? voice?.id : undefined,
    toggle(chosen: Voice) {
      if (chosen.id !== voice?.id) setVoice(chosen);
      else if (error) void refetch();
      else playback.toggle();
    },
  };
}

export type Previews = ReturnType<typeof usePreviews>;
