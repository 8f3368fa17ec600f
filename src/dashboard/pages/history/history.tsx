import { Button, Group, Select, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Download, History as HistoryIcon, Play, SearchX, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { api, historyAudioPath } from '../../api/client.js';
import { useModels, useVoices } from '../../api/queries.js';
import type { HistoryEntry, Retention } from '../../api/types.js';
import { usePages } from '../../api/use-pages.js';
import { type Column, Named } from '../../components/data-table.js';
import { Confirm, useDialog } from '../../components/dialogs.js';
import { IconButton } from '../../components/icon-button.js';
import { Page, Panel } from '../../components/page.js';
import { PagedTable } from '../../components/paged-table.js';
import { SearchInput } from '../../components/search-input.js';
import { Empty } from '../../components/states.js';
import { formatBytes, formatCount, formatDuration, formatMoment } from '../../format.js';
import { EntryDialog } from './entry-dialog.js';

const describeRetention = ({ days, used_bytes, max_bytes }: Retention) =>
  days === 0
    ? 'History is off. An admin can turn it on in Settings.'
    : `Speech is kept for ${formatCount(days, 'day')}. ${formatBytes(used_bytes)} of ${formatBytes(max_bytes)} is in use.`;

export default function History() {
  const [typed, setTyped] = useState('');
  const [model, setModel] = useState('');
  const [search] = useDebouncedValue(typed.trim(), 250);
  const pages = usePages<HistoryEntry, { retention: Retention }>('/v1/history', { search, model });
  const [models, voices] = [useModels('tts').data ?? [], useVoices().data ?? []];
  const [dialog, open] = useDialog();
  const voiceOf = ({ voice_id }: HistoryEntry) => voices.find(({ id }) => id === voice_id)?.name ?? voice_id;

  const play = (entry: HistoryEntry) =>
    open((close) => <EntryDialog entry={entry} voice={voiceOf(entry)} onClose={close} />);
  const remove = ({ id }: HistoryEntry) =>
    open((close) => (
      <Confirm
        title="Delete this entry?"
        action="Delete"
        submit={() => api.delete(`/v1/history/${id}`)}
        onClose={close}
      >
        Its text and audio go for good. Its charge stays in the ledger.
      </Confirm>
    ));

  const columns: Column<HistoryEntry>[] = [
    {
      header: 'Text',
      kind: 'main',
      cell: (entry) => (
        <Group wrap="nowrap" gap="sm">
          <IconButton icon={Play} label="Play" variant="light" color="reed" radius="xl" onClick={() => play(entry)} />
          <Named
            name={
              <Text inherit lineClamp={2} dir="auto">
                {entry.text.slice(0, 400)}
              </Text>
            }
          >
            {voiceOf(entry)} · {entry.output_format.toUpperCase()} · {entry.key_name ?? entry.key_id}
          </Named>
        </Group>
      ),
    },
    { header: 'Length', kind: 'number', cell: ({ duration_s }) => formatDuration(duration_s) },
    { header: 'Made', cell: ({ created_at }) => formatMoment(created_at) },
    {
      header: 'Actions',
      kind: 'actions',
      cell: (entry) => (
        <Group gap={0} wrap="nowrap" justify="flex-end">
          <IconButton
            icon={Download}
            label="Download"
            download={{ href: historyAudioPath(entry.id), name: `${entry.id}.${entry.output_format}` }}
          />
          <IconButton icon={Trash2} label="Delete" onClick={() => remove(entry)} />
        </Group>
      ),
    },
  ];
  const empty =
    search || model ? (
      <Empty icon={SearchX} title="Nothing matches">
        Try fewer words, or another model.
      </Empty>
    ) : (
      <Empty
        icon={HistoryIcon}
        title="Nothing here yet"
        action={
          <Button component={Link} href="/speak">
            Make some speech
          </Button>
        }
      >
        Speech from this dashboard, and from API calls that are not streamed, appears here.
      </Empty>
    );

  const retention = pages.query.data?.retention;
  return (
    <Page title="History" description={retention ? describeRetention(retention) : 'Speech that you have made.'}>
      <Panel>
        <Group gap="xs">
          <SearchInput label="Search the text" value={typed} onChange={setTyped} />
          <Select
            aria-label="Model"
            flex="1 1 12rem"
            data={[{ value: '', label: 'All models' }, ...models.map(({ id, name }) => ({ value: id, label: name }))]}
            value={model}
            onChange={(id) => setModel(id ?? '')}
          />
        </Group>
        <PagedTable label="History" pages={pages} columns={columns} keyOf={({ id }) => id} empty={empty} />
      </Panel>
      {dialog}
    </Page>
  );
}
