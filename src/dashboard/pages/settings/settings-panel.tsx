import { Box, NumberInput, SimpleGrid, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { api, organisationPath } from '../../api/client.js';
import { useSession } from '../../api/session.js';
import type { Organisation } from '../../api/types.js';
import { AllowlistInput } from '../../components/allowlist-input.js';
import { changesOf } from '../../components/changes.js';
import { LimitsInput } from '../../components/limits-input.js';
import { Panel } from '../../components/page.js';
import { SaveForm } from '../../components/save-form.js';
import { DECIMAL_MARK } from '../../format.js';
import { BillingInput } from './billing-input.js';

const GIGABYTE = 2 ** 30;

export function SettingsPanel({ organisation }: { organisation: Organisation }) {
  const { isOperator } = useSession();
  const { id, name, billing, allowlist, limits, history } = organisation;
  const retention: Record<'history_days' | 'history_max_bytes', number | null> = {
    history_days: history.days,
    history_max_bytes: history.max_bytes,
  };
  const form = useForm({ initialValues: { name, billing, allowlist, limits, ...retention } });

  /** An empty field follows the service's settings. */
  const retentionProps = (field: keyof typeof retention, unit: number) => ({
    placeholder: "The service's default",
    ...DECIMAL_MARK,
    allowNegative: false,
    hideControls: true,
    defaultValue: (retention[field] ?? 0) / unit,
    onValueChange: ({ floatValue }: { floatValue?: number }) =>
      form.setFieldValue(field, floatValue === undefined ? null : Math.round(floatValue * unit)),
  });
  async function save() {
    await api.patch(organisationPath(id), changesOf(form));
    form.resetDirty();
  }

  return (
    <Panel>
      <Box maw={640}>
        <SaveForm submit={save} confirmation="The settings are saved.">
          <TextInput label="Name" required {...form.getInputProps('name')} />
          <AllowlistInput
            description="Addresses or ranges, such as 10.0.0.0/8. With none, every address is admitted. It binds this dashboard too, so include your own."
            {...form.getInputProps('allowlist')}
          />
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            <NumberInput
              label="Days of History"
              description="0 turns it off, and deletes what it holds"
              allowDecimal={false}
              {...retentionProps('history_days', 1)}
            />
            <NumberInput
              label="Size of History, in GB"
              description="Beyond it, the oldest entries go"
              {...retentionProps('history_max_bytes', GIGABYTE)}
            />
          </SimpleGrid>
          {isOperator && <BillingInput {...form.getInputProps('billing')} />}
          <LimitsInput
            value={form.values.limits}
            onChange={(next) => form.setFieldValue('limits', next)}
            inheritedFrom="the service's settings"
            disabled={!isOperator}
          />
        </SaveForm>
      </Box>
    </Panel>
  );
}
