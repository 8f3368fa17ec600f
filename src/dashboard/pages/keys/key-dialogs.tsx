import { Checkbox, SimpleGrid, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { useState } from 'react';
import { api } from '../../api/client.js';
import { useSession } from '../../api/session.js';
import type { IssuedKey, Key, Scope } from '../../api/types.js';
import { AllowlistInput } from '../../components/allowlist-input.js';
import { changesOf } from '../../components/changes.js';
import { FormDialog, SecretDialog } from '../../components/dialogs.js';
import { LimitsInput } from '../../components/limits-input.js';

const SCOPES: Record<Scope, string> = {
  tts: 'Turn text into speech',
  stt: 'Transcribe audio',
  voices: 'Clone and delete voices',
  admin: 'Manage this organisation',
  operator: 'Manage the whole service',
};

type Fields = Pick<Key, 'name' | 'scopes' | 'allowlist' | 'limits' | 'expires_at'>;

const NEW_KEY: Fields = { name: '', scopes: ['tts', 'stt', 'voices'], allowlist: [], limits: {}, expires_at: null };

function KeyFields({ form }: { form: UseFormReturnType<Fields> }) {
  const { isAdmin, isOperator } = useSession();
  const isOffered = (scope: string) => (scope === 'operator' ? isOperator : scope !== 'admin' || isAdmin);
  const { expires_at, limits } = form.values;
  return (
    <>
      <TextInput label="Name" placeholder="What will use it" required data-autofocus {...form.getInputProps('name')} />
      <Checkbox.Group label="Scopes" {...form.getInputProps('scopes')}>
        <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs" mt={6}>
          {Object.entries(SCOPES).map(
            ([scope, permits]) =>
              isOffered(scope) && <Checkbox key={scope} value={scope} label={scope} description={permits} />,
          )}
        </SimpleGrid>
      </Checkbox.Group>
      <AllowlistInput {...form.getInputProps('allowlist')} />
      <TextInput
        type="date"
        label="Expires"
        description="At the start of that day, in UTC. With no date, it never does."
        value={expires_at?.split('T')[0] ?? ''}
        onChange={({ target }) => form.setFieldValue('expires_at', target.value || null)}
      />
      {(isOperator || Object.keys(limits).length > 0) && (
        <LimitsInput
          value={limits}
          onChange={(next) => form.setFieldValue('limits', next)}
          inheritedFrom="the organisation"
          disabled={!isOperator}
        />
      )}
    </>
  );
}

interface Props {
  path: string;
  onClose: () => void;
}

export function NewKeyDialog({ path, onClose }: Props) {
  const form = useForm({ initialValues: NEW_KEY });
  const [issued, setIssued] = useState<IssuedKey>();
  if (issued) {
    return (
      <SecretDialog title="Your new key" secret={issued.key} onClose={onClose}>
        Copy it now, and keep it somewhere safe. It cannot be shown again.
      </SecretDialog>
    );
  }
  const submit = () => api.post<IssuedKey>(path, { ...changesOf(form), scopes: form.values.scopes });
  return (
    <FormDialog title="Create a key" action="Create" size="lg" submit={submit} onDone={setIssued} onClose={onClose}>
      <KeyFields form={form} />
    </FormDialog>
  );
}

export function EditKeyDialog({ path, apiKey, onClose }: Props & { apiKey: Key }) {
  const form = useForm<Fields>({ initialValues: apiKey });
  return (
    <FormDialog
      title="Edit the key"
      action="Save"
      size="lg"
      submit={() => api.patch(path, changesOf(form))}
      onClose={onClose}
    >
      <KeyFields form={form} />
    </FormDialog>
  );
}
