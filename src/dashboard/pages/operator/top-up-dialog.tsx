import { TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { notifications } from '@mantine/notifications';
import { api, organisationPath } from '../../api/client.js';
import { useAccount } from '../../api/queries.js';
import type { LedgerEntry, Organisation } from '../../api/types.js';
import { FormDialog } from '../../components/dialogs.js';
import { formatMoment, formatMoney } from '../../format.js';

export function TopUpDialog({ organisation, onClose }: { organisation: Organisation; onClose: () => void }) {
  const currency = useAccount().data?.currency ?? '';
  const form = useForm({ initialValues: { amount: '', reference: '' } });
  // A repeated reference gives the earlier entry, whose date then shows that nothing was added.
  const confirm = ({ amount, created_at }: LedgerEntry) => {
    notifications.show({
      message: `The ledger has ${formatMoney(amount, currency)}, entered ${formatMoment(created_at)}.`,
    });
    onClose();
  };
  return (
    <FormDialog
      title={`Top up ${organisation.name}`}
      action="Add to the balance"
      submit={() => api.post<LedgerEntry>(`${organisationPath(organisation.id)}/top-ups`, form.values)}
      onDone={confirm}
      onClose={onClose}
    >
      <TextInput
        label={`Amount in ${currency}`}
        description="A negative amount corrects an earlier one"
        placeholder="25.00"
        required
        data-autofocus
        {...form.getInputProps('amount')}
      />
      <TextInput
        label="Reference"
        description="Such as an invoice number. Each is credited only once."
        required
        {...form.getInputProps('reference')}
      />
    </FormDialog>
  );
}
