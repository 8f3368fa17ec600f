import { Button, Group, Text, Textarea } from '@mantine/core';
import { getHotkeyHandler, useSessionStorage } from '@mantine/hooks';
import { AudioLines, Square } from 'lucide-react';
import { useModels, useVoices } from '../../api/queries.js';
import type { Model, Voice } from '../../api/types.js';
import { CodePanel } from '../../components/code-panel.js';
import { Page, Panel } from '../../components/page.js';
import { Empty, Failure, Loaded } from '../../components/states.js';
import { Workbench } from '../../components/workbench.js';
import { formatCount } from '../../format.js';
import { SpeechSettings } from './speech-settings.js';
import { TakePlayer } from './take-player.js';
import { useChoices } from './use-choices.js';
import { useSpeech } from './use-speech.js';

const OPENING_TEXT =
  'A songbird has no vocal cords. It sings with its syrinx, and can hold two different notes at the same time.';

export default function Speak() {
  const [models, voices] = [useModels('tts'), useVoices()];
  return (
    <Page title="Speak" description="Turn text into speech, and hear it while it is being made.">
      <Loaded query={models}>
        {(offered) => <Loaded query={voices}>{(all) => <Studio models={offered} voices={all} />}</Loaded>}
      </Loaded>
    </Page>
  );
}

function Studio({ models, voices }: { models: Model[]; voices: Voice[] }) {
  const [text, setText] = useSessionStorage({
    key: 'text',
    defaultValue: OPENING_TEXT,
    getInitialValueInEffect: false,
  });
  const choices = useChoices(models, voices);
  const fields = { text, ...choices.fields };
  const { take, start, stop, isRunning, error } = useSpeech(fields);
  const isBlank = text.trim() === '';

  if (!choices.voice) {
    return (
      <Panel>
        <Empty icon={AudioLines} title="No voice is installed">
          Ask your operator to download a speech model.
        </Empty>
      </Panel>
    );
  }
  // A streamed WAV would have no header, so that sample waits for the whole file.
  const json = fields.output_format === 'wav' ? fields : { ...fields, stream: true };
  return (
    <Workbench settings={<SpeechSettings models={models} choices={choices} />}>
      <Panel>
        <Textarea
          aria-label="Text"
          placeholder="Type or paste what should be said."
          size="md"
          variant="unstyled"
          dir="auto"
          autosize
          minRows={5}
          maxRows={16}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={isBlank ? undefined : getHotkeyHandler([['mod+Enter', start]])}
        />
        <Group gap="xs">
          <Text size="xs" c="dimmed" mr="auto">
            {formatCount(Array.from(text).length, 'character')}
          </Text>
          <Button
            variant={isRunning ? 'default' : 'filled'}
            leftSection={isRunning ? <Square /> : <AudioLines />}
            disabled={isBlank && !isRunning}
            onClick={isRunning ? stop : start}
          >
            {isRunning ? 'Stop' : 'Speak'}
          </Button>
        </Group>
        <Failure error={error} />
      </Panel>
      <Panel>
        {take ? (
          <TakePlayer key={take.number} take={take} isArriving={isRunning} />
        ) : (
          <Text size="sm" c="dimmed" ta="center" py="lg">
            Press Speak, or Ctrl+Enter, and the audio will play here.
          </Text>
        )}
      </Panel>
      <CodePanel call={{ method: 'POST', path: '/v1/tts', json, output: `speech.${fields.output_format}` }} />
    </Workbench>
  );
}
