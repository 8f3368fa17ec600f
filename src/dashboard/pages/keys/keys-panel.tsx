import { Badge, Button, Group } from '@mantine/core';
import { Ban, KeyRound, Pencil, Plus, Trash2 } from 'lucide-react';
import { api, organisationPath } from '../../api/client.js';
import { useSession } from '../../api/session.js';
import type { Key } from '../../api/types.js';
import { usePages } from '../../api/use-pages.js';
import { type Column, Named } from '../../components/data-table.js';
import { Confirm, useDialog } from '../../components/dialogs.js';
import { Panel } from '../../components/page.js';
import { PagedTable } from '../../components/paged-table.js';
import { RowMenu } from '../../components/row-menu.js';
import { StateBadge, type Tone } from '../../components/state-badge.js';
import { Empty } from '../../components/states.js';
import { formatCount, formatMoment } from '../../format.js';
import { EditKeyDialog, NewKeyDialog } from './key-dialogs.js';

const TONES: Record<Key['state'], Tone> = { active: 'good', expired: 'off', revoked: 'bad' };

const summarise = ({ hint, user_email, allowlist, expires_at, state }: Key) =>
  [
    `Ends in ${hint}`,
    user_email,
    allowlist.length > 0 && formatCount(allowlist.length, 'address rule'),
    expires_at && state === 'active' && `Expires ${formatMoment(expires_at)}`,
  ]
    .filter(Boolean)
    .join(' · ');

export function KeysPanel({ organisationId }: { organisationId: string }) {
  const { isAdmin } = useSession();
  const path = `${organisationPath(organisationId)}/keys`;
  const pages = usePages<Key>(path);
  const [dialog, open] = useDialog();

  const menuOf = (key: Key) => {
    const keyPath = `/v1/admin/keys/${key.id}`;
    const edit = () => open((close) => <EditKeyDialog path={keyPath} apiKey={key} onClose={close} />);
    const revoke = () =>
      open((close) => (
        <Confirm
          title={`Revoke ${key.name}?`}
          action="Revoke"
          submit={() => api.post(`${keyPath}/revoke`)}
          onClose={close}
        >
          It stops working at once, even for requests in progress. This cannot be undone.
        </Confirm>
      ));
    const remove = () =>
      open((close) => (
        <Confirm title={`Delete ${key.name}?`} action="Delete" submit={() => api.delete(keyPath)} onClose={close}>
          It leaves this list. Its usage and History stay, under its id.
        </Confirm>
      ));
    const isRevoked = key.state === 'revoked';
    const choices = [
      !isRevoked && { label: 'Edit', icon: Pencil, onClick: edit },
      !isRevoked && { label: 'Revoke', icon: Ban, onClick: revoke },
      key.state !== 'active' && { label: 'Delete', icon: Trash2, onClick: remove },
    ];
    return <RowMenu name={key.name} choices={choices} />;
  };

  const columns: Column<Key>[] = [
    { header: 'Name', kind: 'main', cell: (key) => <Named name={key.name}>{summarise(key)}</Named> },
    {
      header: 'Scopes',
      cell: ({ scopes }) => (
        <Group gap={4} w={{ md: 'max-content' }} justify="flex-end">
          {scopes.map((scope) => (
            <Badge key={scope}>{scope}</Badge>
          ))}
        </Group>
      ),
    },
    { header: 'Last used', cell: ({ last_used_at }) => (last_used_at ? formatMoment(last_used_at) : 'Never') },
    { header: 'State', cell: ({ state }) => <StateBadge tone={TONES[state]}>{state}</StateBadge> },
    { header: 'Actions', kind: 'actions', cell: menuOf },
  ];
  const create = (
    <Button leftSection={<Plus />} onClick={() => open((close) => <NewKeyDialog path={path} onClose={close} />)}>
      Create key
    </Button>
  );
  const empty = (
    <Empty icon={KeyRound} title="No keys yet">
      Create one to call the API from your own programs.
    </Empty>
  );
  return (
    <Panel title={isAdmin ? 'Keys' : 'Your keys'} actions={create}>
      <PagedTable label="API keys" pages={pages} columns={columns} keyOf={({ id }) => id} empty={empty} />
      {dialog}
    </Panel>
  );
}
