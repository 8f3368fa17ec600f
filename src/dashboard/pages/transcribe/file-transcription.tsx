import { Button, Group, Progress, Stack, Text } from '@mantine/core';
import { Captions } from 'lucide-react';
import { useState } from 'react';
import { fetchReceipt } from '../../api/receipts.js';
import type { TranscriptReply } from '../../api/types.js';
import { upload } from '../../api/upload.js';
import { AudioPicker } from '../../components/audio-picker.js';
import { CodePanel } from '../../components/code-panel.js';
import { Panel } from '../../components/page.js';
import { Failure } from '../../components/states.js';
import { useAbortable } from '../../use-abortable.js';
import { type Transcription, TranscriptPanel } from './transcript-panel.js';

/** While it is hidden it keeps its file, its request and its transcript, but neither records nor plays. */
export function FileTranscription({ fields, isHidden }: { fields: Record<string, string>; isHidden: boolean }) {
  const [file, setFile] = useState<File>();
  const [sent, setSent] = useState(0);
  const [transcription, setTranscription] = useState<Transcription>();
  const { start, stop, isRunning, error } = useAbortable(async (signal) => {
    if (!file) return;
    setSent(0);
    const answer = await upload('/v1/stt', { ...fields, file }, { signal, onProgress: setSent });
    setTranscription({
      file,
      reply: JSON.parse(answer.responseText) as TranscriptReply,
      lostSeconds: Number(answer.getResponseHeader('X-Audio-Lost-S')),
      receipt: await fetchReceipt(answer.getResponseHeader('X-Request-Id')),
    });
  });

  if (isHidden) return null;
  return (
    <>
      <Panel>
        <AudioPicker file={file} onChange={setFile} />
        <Group wrap="nowrap">
          <Stack gap={4} flex={1}>
            <Text size="xs" c="dimmed" role="status">
              {isRunning
                ? sent < 1
                  ? 'Uploading…'
                  : 'Transcribing…'
                : 'Neither the audio nor its transcript is stored.'}
            </Text>
            {isRunning && <Progress aria-label="Upload" size="sm" value={100 * sent} animated={sent === 1} />}
          </Stack>
          <Button
            variant={isRunning ? 'default' : 'filled'}
            leftSection={!isRunning && <Captions />}
            disabled={!file}
            onClick={isRunning ? stop : start}
          >
            {isRunning ? 'Cancel' : 'Transcribe'}
          </Button>
        </Group>
        <Failure error={error} />
      </Panel>
      {transcription && <TranscriptPanel {...transcription} />}
      <CodePanel call={{ method: 'POST', path: '/v1/stt', form: { file: file?.name ?? 'recording.mp3', fields } }} />
    </>
  );
}
