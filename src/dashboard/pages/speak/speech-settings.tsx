import type { OutputFormat } from '#server/audio/encoder.js';
import { Group, Input, Select, Slider, Text } from '@mantine/core';
import type { Model, Voice } from '../../api/types.js';
import { LanguageSelect } from '../../components/language-select.js';
import { chooseModel, ModelSelect } from '../../components/model-select.js';
import type { Choices } from './use-choices.js';
import { VoiceList } from './voice-list.js';

const FORMATS: Record<OutputFormat, string> = {
  mp3: 'MP3',
  wav: 'WAV',
  ogg: 'Opus in Ogg',
  aac: 'AAC',
  flac: 'FLAC',
  pcm: 'Bare PCM',
};

export function SpeechSettings({ models, choices }: { models: Model[]; choices: Choices }) {
  const { voices, voice, speaker, fields, choose } = choices;
  const voicesOf = (model?: string) => voices.filter((other) => other.model === model);
  const siblings = voicesOf(voice?.model);
  const inLanguage = (among: Voice[], tag?: string) => among.filter(({ language }) => language === tag);
  const chooseVoice = (next?: Voice) => choose({ voiceId: next?.id, speaker: undefined });

  return (
    <>
      <ModelSelect
        models={models.filter(({ id }) => voicesOf(id).length > 0)}
        value={chooseModel(models, voice?.model)}
        onChange={(id) => chooseVoice(inLanguage(voicesOf(id), voice?.language)[0] ?? voicesOf(id)[0])}
      />
      <LanguageSelect
        label="Language"
        tags={siblings.map(({ language }) => language)}
        value={voice?.language ?? ''}
        onChange={(tag) => chooseVoice(inLanguage(siblings, tag)[0])}
      />
      <VoiceList voices={inLanguage(siblings, voice?.language)} value={voice} onChange={chooseVoice} />
      {voice?.speakers && (
        <Select
          label="Speaker"
          data={voice.speakers}
          value={speaker ?? voice.speakers[0]}
          onChange={(name) => choose({ speaker: name ?? undefined })}
        />
      )}
      <div>
        <Group justify="space-between" mb={4}>
          <Input.Label labelElement="div">Speed</Input.Label>
          <Text size="sm" c="dimmed">
            {fields.speed.toFixed(2)}×
          </Text>
        </Group>
        <Slider
          thumbLabel="Speed"
          label={null}
          min={0.5}
          max={2}
          step={0.05}
          size="sm"
          thumbSize={16}
          value={fields.speed}
          onChange={(speed) => choose({ speed })}
        />
      </div>
      <Select
        label="Format"
        data={Object.entries(FORMATS).map(([value, label]) => ({ value, label }))}
        value={fields.output_format}
        onChange={(format) => choose({ format: format as OutputFormat })}
      />
    </>
  );
}
