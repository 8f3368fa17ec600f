import { Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { historyAudioPath, request } from '../../api/client.js';
import type { HistoryEntry } from '../../api/types.js';
import { useFilePlayback } from '../../audio/use-file-playback.js';
import { asWav } from '../../audio/wav.js';
import { Dialog } from '../../components/dialogs.js';
import { Facts } from '../../components/facts.js';
import { Player } from '../../components/player.js';
import { Failure } from '../../components/states.js';
import { formatBytes, formatMoment } from '../../format.js';

const UNPLAYABLE = new Error('The audio could not be played. It may have been deleted; if not, download it instead.');

function useEntryPlayback({ id, output_format, duration_s }: HistoryEntry) {
  const path = historyAudioPath(id);
  const isBare = output_format === 'pcm';
  const wrapped = useQuery({
    queryKey: [path],
    queryFn: async ({ signal }) => asWav(await (await request('GET', path, undefined, signal)).blob()),
    enabled: isBare,
    staleTime: 'static',
    gcTime: 0,
  });
  const playback = useFilePlayback(isBare ? wrapped.data : path, duration_s, true);
  return { playback, error: playback.hasFailed ? UNPLAYABLE : wrapped.error };
}

export function EntryDialog({ entry, voice, onClose }: { entry: HistoryEntry; voice: string; onClose: () => void }) {
  const { playback, error } = useEntryPlayback(entry);
  const facts = {
    Voice: voice,
    Model: entry.model,
    File: `${entry.output_format.toUpperCase()}, ${formatBytes(entry.bytes)}`,
    By: entry.key_name ?? entry.key_id,
    Request: entry.request_id,
  };
  return (
    <Dialog title={formatMoment(entry.created_at)} size="lg" onClose={onClose}>
      <Stack>
        <Player playback={playback} />
        <Failure error={error} />
        <Text dir="auto" mah="40vh" tabIndex={0} style={{ whiteSpace: 'pre-wrap', overflowY: 'auto' }}>
          {entry.text}
        </Text>
        <Facts facts={facts} />
      </Stack>
    </Dialog>
  );
}
