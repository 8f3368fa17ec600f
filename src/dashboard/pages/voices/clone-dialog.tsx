import { MAX_RECORDING_SECONDS, MIN_RECORDING_SECONDS } from '#server/cloning/failures.js';
import { Text, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState } from 'react';
import { useModels, useVoices } from '../../api/queries.js';
import { upload } from '../../api/upload.js';
import { AudioPicker } from '../../components/audio-picker.js';
import { FormDialog } from '../../components/dialogs.js';
import { LanguageSelect } from '../../components/language-select.js';
import { chooseModel } from '../../components/model-select.js';

export function CloneDialog({ onClose }: { onClose: () => void }) {
  const [file, setFile] = useState<File>();
  const form = useForm({ initialValues: { name: '', language: 'en-US', consent: '' } });
  const model = chooseModel(useModels('tts').data ?? []);
  const languages = (useVoices().data ?? [])
    .filter((voice) => voice.model === model?.id)
    .map(({ language }) => language);

  async function submit(signal: AbortSignal) {
    if (!file) throw new Error('Choose a file, or make a recording and stop it, first.');
    await upload('/v1/voices', { ...form.values, file }, { signal });
  }

  return (
    <FormDialog title="Clone a voice" action="Create clone" size="lg" submit={submit} onClose={onClose}>
      <Text size="sm" c="dimmed">
        Give {MIN_RECORDING_SECONDS} to {MAX_RECORDING_SECONDS} s of one person speaking, best in a quiet room. A clone
        has their pitch, pace and tone, but not their accent.
      </Text>
      <AudioPicker file={file} onChange={setFile} maxSeconds={MAX_RECORDING_SECONDS} />
      <TextInput label="Name" required {...form.getInputProps('name')} />
      <LanguageSelect
        label="Language"
        tags={languages}
        value={form.values.language}
        onChange={(tag) => form.setFieldValue('language', tag)}
      />
      <Textarea
        label="Consent"
        description="Say how the speaker agreed to this. It is kept with the voice, and in the audit log."
        placeholder="This is my own voice."
        required
        {...form.getInputProps('consent')}
      />
    </FormDialog>
  );
}
