import { Code, Stack } from '@mantine/core';
import { Info, ScrollText } from 'lucide-react';
import type { AuditEntry } from '../../api/types.js';
import { usePages } from '../../api/use-pages.js';
import { type Column, Named } from '../../components/data-table.js';
import { Dialog, useDialog } from '../../components/dialogs.js';
import { Facts } from '../../components/facts.js';
import { IconButton } from '../../components/icon-button.js';
import { Panel } from '../../components/page.js';
import { PagedTable } from '../../components/paged-table.js';
import { Empty } from '../../components/states.js';
import { formatMoment } from '../../format.js';

const actorOf = ({ actor, actor_name }: AuditEntry) => actor_name ?? actor;

function subjectOf({ subject, actor, actor_name, details: { name, email } }: AuditEntry): string {
  return [name, email, subject === actor && actor_name].find((known) => typeof known === 'string') ?? subject;
}

function EntryDialog({ entry, onClose }: { entry: AuditEntry; onClose: () => void }) {
  const { action, created_at, subject, organisation_id, details } = entry;
  return (
    <Dialog title={action} size="lg" onClose={onClose}>
      <Stack>
        <Facts
          facts={{
            Time: formatMoment(created_at),
            By: actorOf(entry),
            Subject: subject,
            Organisation: organisation_id,
          }}
        />
        <Code block tabIndex={0}>
          {JSON.stringify(details, null, 2)}
        </Code>
      </Stack>
    </Dialog>
  );
}

/** Of one organisation, or of all that the reader may see. */
export function AuditPanel({ organisationId }: { organisationId?: string }) {
  const pages = usePages<AuditEntry>('/v1/admin/audit', { organisation: organisationId });
  const [dialog, open] = useDialog();
  const show = (entry: AuditEntry) => open((close) => <EntryDialog entry={entry} onClose={close} />);
  const columns: Column<AuditEntry>[] = [
    { header: 'Change', kind: 'main', cell: (entry) => <Named name={entry.action}>{subjectOf(entry)}</Named> },
    { header: 'By', cell: actorOf },
    { header: 'Time', cell: ({ created_at }) => formatMoment(created_at) },
    {
      header: 'Actions',
      kind: 'actions',
      cell: (entry) => <IconButton icon={Info} label="Details" onClick={() => show(entry)} />,
    },
  ];
  const empty = (
    <Empty icon={ScrollText} title="Nothing has changed yet">
      Changes to keys, members, voices and settings will be listed here.
    </Empty>
  );
  return (
    <Panel>
      <PagedTable label="Audit log" pages={pages} columns={columns} keyOf={({ number }) => number} empty={empty} />
      {dialog}
    </Panel>
  );
}
