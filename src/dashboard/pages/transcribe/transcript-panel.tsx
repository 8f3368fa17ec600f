import { TEXT_FORMATS } from '#server/transcription/text-formats.js';
import { Alert, Button, Menu } from '@mantine/core';
import { ChevronDown, Download, TriangleAlert, VolumeX } from 'lucide-react';
import { useCallback, useMemo } from 'react';
import { formatCost } from '../../api/receipts.js';
import type { Receipt, TranscriptReply } from '../../api/types.js';
import { useFilePlayback } from '../../audio/use-file-playback.js';
import { Facts } from '../../components/facts.js';
import { Panel } from '../../components/page.js';
import { Player } from '../../components/player.js';
import { Empty } from '../../components/states.js';
import { download } from '../../download.js';
import { formatDuration, formatLanguage, formatLatency, formatNumber } from '../../format.js';
import { restoreTranscript } from './restore.js';
import { Segments, Timeline } from './segments.js';

export interface Transcription {
  file: File;
  reply: TranscriptReply;
  lostSeconds: number;
  receipt: Receipt | undefined;
}

export function TranscriptPanel({ file, reply, lostSeconds, receipt }: Transcription) {
  const transcript = useMemo(() => restoreTranscript(reply), [reply]);
  const playback = useFilePlayback(file, reply.duration_s);
  const { seek, play } = playback;
  const playFrom = useCallback(
    (seconds: number) => {
      seek(seconds);
      play();
    },
    [seek, play],
  );

  const warnings = [
    ...(reply.warnings ?? []).map(({ message }) => message),
    lostSeconds > 0 && `The file is damaged, and ${formatDuration(lostSeconds)} of it could not be read.`,
    playback.hasFailed && 'This browser cannot play the file. Convert it to MP3 or WAV to follow along.',
  ].filter((warning) => warning !== false);
  const facts = {
    Language: formatLanguage(reply.language),
    Confidence: `${formatNumber(100 * reply.confidence, 0)}%`,
    Took: formatLatency(reply.latency_ms),
    Cost: receipt && formatCost(receipt),
  };

  return (
    <Panel title="Transcript" description={file.name} actions={<ExportMenu name={file.name} reply={reply} />}>
      {warnings.map((warning) => (
        <Alert key={warning} color="yellow" icon={<TriangleAlert />}>
          {warning}
        </Alert>
      ))}
      <Player playback={playback}>
        <Timeline segments={transcript.segments} seconds={transcript.seconds} />
      </Player>
      {reply.text ? (
        <Segments
          segments={transcript.segments}
          language={reply.language}
          position={playback.position}
          onSeek={playFrom}
        />
      ) : (
        <Empty icon={VolumeX} title="No speech was heard">
          Play the recording to check it, or try another.
        </Empty>
      )}
      <Facts facts={facts} />
    </Panel>
  );
}

const EXPORTS: { label: string; extension: string; write: (reply: TranscriptReply) => string }[] = [
  { label: 'Text', extension: 'txt', write: (reply) => TEXT_FORMATS.text.write(restoreTranscript(reply)) },
  { label: 'JSON', extension: 'json', write: (reply) => JSON.stringify(reply, null, 2) },
  { label: 'SRT', extension: 'srt', write: (reply) => TEXT_FORMATS.srt.write(restoreTranscript(reply)) },
  { label: 'VTT', extension: 'vtt', write: (reply) => TEXT_FORMATS.vtt.write(restoreTranscript(reply)) },
];

function ExportMenu({ name, reply }: { name: string; reply: TranscriptReply }) {
  return (
    <Menu position="bottom-end" width="target" shadow="md">
      <Menu.Target>
        <Button variant="default" leftSection={<Download />} rightSection={<ChevronDown />}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {EXPORTS.map(({ label, extension, write }) => (
          <Menu.Item key={label} onClick={() => download(write(reply), name.replace(/[^.]*$/, extension))}>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
