import { ReceiptText } from 'lucide-react';
import { organisationPath } from '../../api/client.js';
import { useAccount } from '../../api/queries.js';
import type { LedgerEntry } from '../../api/types.js';
import { usePages } from '../../api/use-pages.js';
import { type Column, Named } from '../../components/data-table.js';
import { Panel } from '../../components/page.js';
import { PagedTable } from '../../components/paged-table.js';
import { Empty } from '../../components/states.js';
import { formatDuration, formatMoment, formatMoney } from '../../format.js';

function describe({ kind, model, reference, key_name, key_id, allowance_seconds }: LedgerEntry) {
  if (kind === 'top_up') return <Named name="Top-up">{reference}</Named>;
  return (
    <Named name={model}>
      <span title={reference}>{key_name ?? key_id}</span>
      {allowance_seconds > 0 && ` · ${formatDuration(allowance_seconds)} from the allowance`}
    </Named>
  );
}

export function Ledger({ organisationId }: { organisationId: string }) {
  const pages = usePages<LedgerEntry>(`${organisationPath(organisationId)}/ledger`);
  const currency = useAccount().data?.currency ?? '';
  const columns: Column<LedgerEntry>[] = [
    { header: 'Entry', kind: 'main', cell: describe },
    { header: 'Time', cell: ({ created_at }) => formatMoment(created_at) },
    {
      header: 'Audio',
      kind: 'number',
      cell: (entry) => entry.kind === 'charge' && formatDuration(entry.audio_seconds),
    },
    { header: 'Amount', kind: 'number', cell: ({ amount }) => formatMoney(amount, currency) },
    { header: 'Balance', kind: 'number', cell: ({ balance }) => formatMoney(balance, currency) },
  ];
  const empty = (
    <Empty icon={ReceiptText} title="The ledger is empty">
      Each charge and top-up will be listed here.
    </Empty>
  );
  return (
    <Panel title="Ledger">
      <PagedTable label="Ledger" pages={pages} columns={columns} keyOf={({ number }) => number} empty={empty} />
    </Panel>
  );
}
