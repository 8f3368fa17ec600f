import { Button, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { MailPlus, Plus, X } from 'lucide-react';
import { useState } from 'react';
import { api, organisationPath } from '../../api/client.js';
import type { Invite, IssuedInvite } from '../../api/types.js';
import { usePages } from '../../api/use-pages.js';
import { type Column, Named } from '../../components/data-table.js';
import { Confirm, FormDialog, SecretDialog, useDialog } from '../../components/dialogs.js';
import { IconButton } from '../../components/icon-button.js';
import { Panel } from '../../components/page.js';
import { PagedTable } from '../../components/paged-table.js';
import { Empty } from '../../components/states.js';
import { capitalise, formatMoment } from '../../format.js';
import { RoleInput } from './role-input.js';

function InviteDialog({ path, onClose }: { path: string; onClose: () => void }) {
  const form = useForm({ initialValues: { email: '', role: 'member' } });
  const [issued, setIssued] = useState<IssuedInvite>();
  if (issued) {
    return (
      <SecretDialog title="Send this link" secret={issued.url} onClose={onClose}>
        Syrinx sends no email, so pass it to {issued.email} yourself. It works once, until{' '}
        {formatMoment(issued.expires_at)}, and cannot be shown again.
      </SecretDialog>
    );
  }
  return (
    <FormDialog
      title="Invite someone"
      action="Create link"
      submit={() => api.post<IssuedInvite>(path, form.values)}
      onDone={setIssued}
      onClose={onClose}
    >
      <TextInput
        label="Email"
        inputMode="email"
        autoCapitalize="none"
        required
        data-autofocus
        {...form.getInputProps('email')}
      />
      <RoleInput {...form.getInputProps('role')} />
    </FormDialog>
  );
}

export function InvitesPanel({ organisationId }: { organisationId: string }) {
  const path = `${organisationPath(organisationId)}/invites`;
  const pages = usePages<Invite>(path);
  const [dialog, open] = useDialog();
  const withdraw = ({ id, email }: Invite) =>
    open((close) => (
      <Confirm
        title="Withdraw this invite?"
        action="Withdraw"
        submit={() => api.delete(`/v1/admin/invites/${id}`)}
        onClose={close}
      >
        The link for {email} will stop working.
      </Confirm>
    ));

  const columns: Column<Invite>[] = [
    { header: 'Email', kind: 'main', cell: ({ email }) => <Named name={email} /> },
    { header: 'Role', cell: ({ role }) => capitalise(role) },
    { header: 'Expires', cell: ({ expires_at }) => formatMoment(expires_at) },
    {
      header: 'Actions',
      kind: 'actions',
      cell: (invite) => (
        <IconButton icon={X} label={`Withdraw the invite for ${invite.email}`} onClick={() => withdraw(invite)} />
      ),
    },
  ];
  const invite = (
    <Button leftSection={<Plus />} onClick={() => open((close) => <InviteDialog path={path} onClose={close} />)}>
      Invite
    </Button>
  );
  const empty = (
    <Empty icon={MailPlus} title="No invites are open">
      Choose Invite to make a link with which someone can join.
    </Empty>
  );
  return (
    <Panel title="Invites" actions={invite}>
      <PagedTable label="Invites" pages={pages} columns={columns} keyOf={({ id }) => id} empty={empty} />
      {dialog}
    </Panel>
  );
}
