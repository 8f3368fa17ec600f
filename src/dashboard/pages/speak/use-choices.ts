import type { OutputFormat } from '#server/audio/encoder.js';
import { useSessionStorage } from '@mantine/hooks';
import { useSearchParams } from 'wouter';
import type { Model, Voice } from '../../api/types.js';
import { chooseModel } from '../../components/model-select.js';

interface Chosen {
  voiceId?: string;
  speaker?: string;
  speed: number;
  format: OutputFormat;
}

const FIRST_CHOICE: Chosen = { voiceId: 'af_heart', speed: 1, format: 'mp3' };

/** The voice decides the model and the language, so the three cannot disagree. Other pages link to `?voice=`. */
export function useChoices(models: Model[], all: Voice[]) {
  const [search, setSearch] = useSearchParams();
  const [stored, store] = useSessionStorage({
    key: 'speech',
    defaultValue: FIRST_CHOICE,
    getInitialValueInEffect: false,
  });
  const linked = search.get('voice');
  const chosen = linked ? { ...stored, voiceId: linked, speaker: undefined } : stored;
  const choose = (change: Partial<Chosen>) => {
    store({ ...chosen, ...change });
    if (linked) setSearch({}, { replace: true });
  };

  const voices = all.filter(({ state, model }) => state === 'ready' && models.some(({ id }) => id === model));
  const voice =
    voices.find(({ id }) => id === chosen.voiceId) ??
    voices.find(({ model }) => model === chooseModel(models)?.id) ??
    voices[0];
  const { speed, format } = chosen;
  const speaker = voice?.speakers?.find((name) => name === chosen.speaker);
  const voiceId = speaker ? `${voice?.id ?? ''}@${speaker}` : voice?.id;
  const fields = { model: voice?.model, voice_id: voiceId, speed, output_format: format };
  return { voices, voice, speaker, fields, choose };
}

export type Choices = ReturnType<typeof useChoices>;
