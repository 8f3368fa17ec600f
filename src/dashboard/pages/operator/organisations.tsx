import { Anchor, Button, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { Building2, Plus } from 'lucide-react';
import { Link, useLocation } from 'wouter';
import { api, organisationPath } from '../../api/client.js';
import { useApi } from '../../api/queries.js';
import type { Balance, Organisation } from '../../api/types.js';
import { usePages } from '../../api/use-pages.js';
import { type Column, Named } from '../../components/data-table.js';
import { FormDialog, useDialog } from '../../components/dialogs.js';
import { Page, Panel } from '../../components/page.js';
import { PagedTable } from '../../components/paged-table.js';
import { Empty } from '../../components/states.js';
import { capitalise, formatMoment, formatMoney } from '../../format.js';
import { BillingInput } from '../settings/billing-input.js';

const PATH = '/v1/admin/organisations';
const pageOf = (id: string) => `/operator/organisations/${id}`;

function BalanceOf({ id }: { id: string }) {
  const { data } = useApi<Balance>(`${organisationPath(id)}/balance`);
  return data ? formatMoney(data.balance, data.currency) : '–';
}

const COLUMNS: Column<Organisation>[] = [
  {
    header: 'Name',
    kind: 'main',
    cell: ({ id, name }) => (
      <Named
        name={
          <Anchor component={Link} href={pageOf(id)} inherit>
            {name}
          </Anchor>
        }
      >
        {id}
      </Named>
    ),
  },
  { header: 'Billing', cell: ({ billing }) => capitalise(billing) },
  { header: 'Created', cell: ({ created_at }) => formatMoment(created_at) },
  { header: 'Balance', kind: 'number', cell: ({ id }) => <BalanceOf id={id} /> },
];

function NewOrganisationDialog({ onClose }: { onClose: () => void }) {
  const [, navigate] = useLocation();
  const form = useForm({ initialValues: { name: '', billing: 'prepaid' } });
  return (
    <FormDialog
      title="Create an organisation"
      action="Create"
      submit={() => api.post<Organisation>(PATH, form.values)}
      onDone={({ id }) => navigate(`${pageOf(id)}/members`)}
      onClose={onClose}
    >
      <TextInput label="Name" required data-autofocus {...form.getInputProps('name')} />
      <BillingInput {...form.getInputProps('billing')} />
    </FormDialog>
  );
}

export default function Organisations() {
  const pages = usePages<Organisation>(PATH);
  const [dialog, open] = useDialog();
  const create = (
    <Button leftSection={<Plus />} onClick={() => open((close) => <NewOrganisationDialog onClose={close} />)}>
      Create organisation
    </Button>
  );
  const empty = (
    <Empty icon={Building2} title="No organisations">
      Create one for each team or customer.
    </Empty>
  );
  return (
    <Page
      title="Organisations"
      description="Each has its own members, keys, voices, History and balance."
      actions={create}
    >
      <Panel>
        <PagedTable label="Organisations" pages={pages} columns={COLUMNS} keyOf={({ id }) => id} empty={empty} />
      </Panel>
      {dialog}
    </Page>
  );
}
