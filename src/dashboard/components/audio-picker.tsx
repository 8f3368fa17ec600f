import { UPLOAD_EXTENSIONS } from '#server/audio/containers.js';
import { ActionIcon, Button, FileButton, Group, Stack, Text, ThemeIcon } from '@mantine/core';
import { Mic, Pause, Play, Square, Upload } from 'lucide-react';
import { type DragEvent, useRef, useState } from 'react';
import { MICROPHONE_BARRIER } from '../audio/microphone.js';
import { useFilePlayback } from '../audio/use-file-playback.js';
import { useRecorder } from '../audio/use-recorder.js';
import { formatBytes, formatClock } from '../format.js';
import classes from './audio-picker.module.css';
import { Failure } from './states.js';

const ACCEPTED = UPLOAD_EXTENSIONS.map((extension) => `.${extension}`).join(',');

interface Props {
  file: File | undefined;
  onChange: (file: File | undefined) => void;
  /** A recording stops by itself after this long. */
  maxSeconds?: number;
}

/** Takes a file that is dropped, chosen or recorded. */
export function AudioPicker({ file, onChange, maxSeconds }: Props) {
  const recorder = useRecorder(onChange, maxSeconds);
  const [isOver, setOver] = useState(false);
  const isRecording = recorder.seconds !== undefined;
  const forgetChoice = useRef<() => void>(null);
  const take = (chosen: File | null | undefined) => {
    if (chosen && !isRecording) onChange(chosen);
    // The browser would not report the same file being chosen again.
    forgetChoice.current?.();
  };
  const onDrag = (event: DragEvent) => {
    event.preventDefault();
    setOver(event.type === 'dragover');
    if (event.type === 'drop') take(event.dataTransfer.files[0]);
  };

  return (
    <Stack gap="xs">
      <div className={classes.zone} data-over={isOver} onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
        {file ? (
          <ListenButton file={file} />
        ) : (
          <ThemeIcon
            variant={isRecording ? 'filled' : 'light'}
            color={isRecording ? 'red.9' : undefined}
            size={40}
            radius="xl"
          >
            {isRecording ? <Mic /> : <Upload />}
          </ThemeIcon>
        )}
        <Caption {...captionOf(file, recorder.seconds)} />
        <Group gap="xs">
          <FileButton
            accept={ACCEPTED}
            onChange={take}
            resetRef={forgetChoice}
            inputProps={{ 'aria-label': 'Audio file' }}
          >
            {(props) => (
              <Button variant="default" disabled={isRecording} {...props}>
                Choose a file
              </Button>
            )}
          </FileButton>
          {/* One button, so that it keeps the focus. */}
          <Button
            variant="default"
            leftSection={isRecording ? <Square /> : <Mic />}
            disabled={!!MICROPHONE_BARRIER}
            onClick={isRecording ? recorder.stop : recorder.start}
          >
            {isRecording ? 'Stop recording' : 'Record'}
          </Button>
        </Group>
      </div>
      {MICROPHONE_BARRIER && (
        <Text size="xs" c="dimmed">
          {MICROPHONE_BARRIER}
        </Text>
      )}
      <Failure error={recorder.error} />
    </Stack>
  );
}

function ListenButton({ file }: { file: File }) {
  const { isPlaying, hasFailed, toggle } = useFilePlayback(file, 0);
  const label = `${isPlaying ? 'Pause' : 'Listen to'} ${file.name}`;
  return (
    <ActionIcon variant="light" size={40} radius="xl" aria-label={label} disabled={hasFailed} onClick={toggle}>
      {isPlaying ? <Pause /> : <Play />}
    </ActionIcon>
  );
}

function captionOf(file: File | undefined, recordedSeconds: number | undefined) {
  if (recordedSeconds !== undefined) return { title: 'Recording', detail: formatClock(recordedSeconds) };
  if (file) return { title: file.name, detail: formatBytes(file.size) };
  return { title: 'Drop an audio file here', detail: UPLOAD_EXTENSIONS.join(', ').toUpperCase() };
}

const Caption = ({ title, detail }: { title: string; detail: string }) => (
  <div className={classes.caption}>
    <Text size="sm" fw={500}>
      {title}
    </Text>
    <Text size="xs" c="dimmed">
      {detail}
    </Text>
  </div>
);
