import { UPLOAD_EXTENSIONS } from '#server/audio/containers.js';
import { Button, FileButton, Group, Stack, Text, ThemeIcon } from '@mantine/core';
import { FileAudio, Mic, Square, Upload } from 'lucide-react';
import { type DragEvent, useState } from 'react';
import { MICROPHONE_BARRIER } from '../audio/microphone.js';
import { useRecorder } from '../audio/use-recorder.js';
import { formatBytes, formatClock } from '../format.js';
import classes from './audio-picker.module.css';
import { Failure } from './states.js';

const ACCEPTED = UPLOAD_EXTENSIONS.map((extension) => `.${extension}`).join(',');

interface Props {
  file: File | undefined;
  onChange: (file: File) => void;
  /** A recording stops by itself after this long. */
  maxSeconds?: number;
}

/** Takes a file that is dropped, chosen or recorded. */
export function AudioPicker({ file, onChange, maxSeconds }: Props) {
  const recorder = useRecorder(onChange, maxSeconds);
  const [isOver, setOver] = useState(false);
  const take = (chosen: File | null | undefined) => {
    if (chosen) onChange(chosen);
  };
  const onDrag = (event: DragEvent) => {
    event.preventDefault();
    setOver(event.type === 'dragover');
    if (event.type === 'drop') take(event.dataTransfer.files[0]);
  };

  return (
    <Stack gap="xs">
      <div className={classes.zone} data-over={isOver} onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
        {recorder.seconds === undefined ? (
          <>
            <ThemeIcon variant="light" size={40} radius="xl">
              {file ? <FileAudio /> : <Upload />}
            </ThemeIcon>
            <Caption
              title={file?.name ?? 'Drop an audio file here'}
              detail={file ? formatBytes(file.size) : UPLOAD_EXTENSIONS.join(', ').toUpperCase()}
            />
            <Group gap="xs">
              <FileButton accept={ACCEPTED} onChange={take} inputProps={{ 'aria-label': 'Audio file' }}>
                {(props) => (
                  <Button variant="default" {...props}>
                    Choose a file
                  </Button>
                )}
              </FileButton>
              <Button variant="default" leftSection={<Mic />} disabled={!!MICROPHONE_BARRIER} onClick={recorder.start}>
                Record
              </Button>
            </Group>
          </>
        ) : (
          <>
            <ThemeIcon color="red.9" size={40} radius="xl">
              <Mic />
            </ThemeIcon>
            <Caption title="Recording" detail={formatClock(recorder.seconds)} />
            <Button variant="default" leftSection={<Square />} onClick={recorder.stop} autoFocus>
              Stop recording
            </Button>
          </>
        )}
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
