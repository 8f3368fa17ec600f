import { useForm } from '@mantine/form';
import { Pencil, UserMinus, Users } from 'lucide-react';
import { api, organisationPath } from '../../api/client.js';
import { useSession } from '../../api/session.js';
import type { Member } from '../../api/types.js';
import { usePages } from '../../api/use-pages.js';
import { changesOf } from '../../components/changes.js';
import { type Column, Named } from '../../components/data-table.js';
import { Confirm, FormDialog, useDialog } from '../../components/dialogs.js';
import { LimitsInput } from '../../components/limits-input.js';
import { Panel } from '../../components/page.js';
import { PagedTable } from '../../components/paged-table.js';
import { RowMenu } from '../../components/row-menu.js';
import { Empty } from '../../components/states.js';
import { capitalise, formatMoment } from '../../format.js';
import { RoleInput } from './role-input.js';

const pathOf = ({ id }: Member) => `/v1/admin/members/${id}`;

function EditDialog({ member, onClose }: { member: Member; onClose: () => void }) {
  const { isOperator } = useSession();
  const form = useForm({ initialValues: { role: member.role, limits: member.limits } });
  return (
    <FormDialog
      title={`Edit ${member.name}`}
      action="Save"
      size="lg"
      submit={() => api.patch(pathOf(member), changesOf(form))}
      onClose={onClose}
    >
      <RoleInput {...form.getInputProps('role')} />
      {isOperator && (
        <LimitsInput
          value={form.values.limits}
          onChange={(limits) => form.setFieldValue('limits', limits)}
          inheritedFrom="the organisation"
        />
      )}
    </FormDialog>
  );
}

export function MembersPanel({ organisationId }: { organisationId: string }) {
  const { user, isOperator } = useSession();
  const pages = usePages<Member>(`${organisationPath(organisationId)}/members`);
  const [dialog, open] = useDialog();

  const menuOf = (member: Member) => {
    if (member.role === 'operator' && !isOperator) return null;
    const edit = () => open((close) => <EditDialog member={member} onClose={close} />);
    const remove = () =>
      open((close) => (
        <Confirm
          title={`Remove ${member.name}?`}
          action="Remove"
          submit={() => api.delete(pathOf(member))}
          onClose={close}
        >
          They are signed out, and every API key that they made is revoked. Replace any that a program still uses first.
        </Confirm>
      ));
    const choices = [
      { label: 'Edit', icon: Pencil, onClick: edit },
      { label: 'Remove', icon: UserMinus, onClick: remove },
    ];
    return <RowMenu name={member.name} choices={choices} />;
  };

  const columns: Column<Member>[] = [
    {
      header: 'Name',
      kind: 'main',
      cell: ({ id, name, email }) => <Named name={id === user.id ? `${name} (you)` : name}>{email}</Named>,
    },
    { header: 'Role', cell: ({ role }) => capitalise(role) },
    { header: 'Last signed in', cell: ({ last_signed_in_at: time }) => (time ? formatMoment(time) : 'Never') },
    { header: 'Actions', kind: 'actions', cell: menuOf },
  ];
  const empty = (
    <Empty icon={Users} title="Nobody has joined yet">
      Invite an admin, who can then invite the others.
    </Empty>
  );
  return (
    <Panel title="People">
      <PagedTable label="Members" pages={pages} columns={columns} keyOf={({ id }) => id} empty={empty} />
      {dialog}
    </Panel>
  );
}
