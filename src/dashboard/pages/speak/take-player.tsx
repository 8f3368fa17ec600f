import { Button, Group } from '@mantine/core';
import { Download } from 'lucide-react';
import { historyAudioPath } from '../../api/client.js';
import { formatCost } from '../../api/receipts.js';
import { usePcmPlayback } from '../../audio/use-pcm-playback.js';
import { asWav } from '../../audio/wav.js';
import { Facts } from '../../components/facts.js';
import { Player } from '../../components/player.js';
import { download } from '../../download.js';
import { formatDuration, formatLatency } from '../../format.js';
import type { Take } from './use-speech.js';
import { Waveform } from './waveform.js';

export function TakePlayer({ take, isArriving }: { take: Take; isArriving: boolean }) {
  const { player, firstAudioMs, receipt } = take;
  const playback = usePcmPlayback(player, isArriving);
  return (
    <>
      <Player playback={playback}>
        <Waveform peaks={player.peaks} count={player.peaks.length} />
      </Player>
      <Group justify="space-between">
        <Facts
          facts={{
            'First audio': formatLatency(firstAudioMs),
            Length: formatDuration(playback.duration),
            Cost: receipt && formatCost(receipt),
          }}
        />
        <DownloadButton take={take} disabled={isArriving} />
      </Group>
    </>
  );
}

/** Where History has no copy, because it is off or the speech was stopped, the samples in hand are saved as WAV. */
function DownloadButton({ take: { receipt, format, pieces }, disabled }: { take: Take; disabled: boolean }) {
  const look = { variant: 'default', leftSection: <Download /> };
  if (receipt?.history_id) {
    return (
      <Button {...look} component="a" href={historyAudioPath(receipt.history_id)} download={`speech.${format}`}>
        Download {format.toUpperCase()}
      </Button>
    );
  }
  return (
    <Button {...look} disabled={disabled} onClick={() => download(asWav(new Blob(pieces)), 'speech.wav')}>
      Download {!disabled && 'WAV'}
    </Button>
  );
}
