import { Switch, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { api } from '../../api/client.js';
import { useApi } from '../../api/queries.js';
import type { Maintenance } from '../../api/types.js';
import { Panel } from '../../components/page.js';
import { SaveForm } from '../../components/save-form.js';
import { Loaded } from '../../components/states.js';

const PATH = '/v1/admin/maintenance';

function MaintenanceForm({ saved }: { saved: Maintenance }) {
  const form = useForm({ initialValues: { message: '', ...saved } });
  const { enabled, message } = form.values;
  return (
    <SaveForm
      submit={() => api.put(PATH, { enabled, message: message.trim() || undefined })}
      confirmation={`Maintenance is ${enabled ? 'on' : 'off'}.`}
    >
      <Switch label="Refuse new speech and transcription" {...form.getInputProps('enabled', { type: 'checkbox' })} />
      {enabled && (
        <TextInput
          label="What callers are told"
          placeholder="The service is down for maintenance."
          maw={640}
          {...form.getInputProps('message')}
        />
      )}
    </SaveForm>
  );
}

export function MaintenancePanel() {
  const maintenance = useApi<Maintenance>(PATH);
  return (
    <Panel title="Maintenance" description="The dashboard and the admin API stay open.">
      <Loaded query={maintenance}>{(saved) => <MaintenanceForm key={String(saved.enabled)} saved={saved} />}</Loaded>
    </Panel>
  );
}
