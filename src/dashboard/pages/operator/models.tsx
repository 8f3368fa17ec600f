import { Button, Progress, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { api } from '../../api/client.js';
import { useApi } from '../../api/queries.js';
import type { CatalogueEntry, List } from '../../api/types.js';
import { type Column, DataTable, Named } from '../../components/data-table.js';
import { Page, Panel } from '../../components/page.js';
import { StateBadge } from '../../components/state-badge.js';
import { Loaded } from '../../components/states.js';
import { formatBytes, formatMoney, formatNumber } from '../../format.js';

type Catalogue = List<CatalogueEntry> & { currency: string };

const GROUPS = [
  { title: 'Speech', holds: (task: string) => task === 'tts' },
  { title: 'Transcription', holds: (task: string) => task === 'stt' },
  {
    title: 'Aids',
    description: 'They serve diarization, denoising and cloning, and are not billed.',
    holds: (task: string) => task !== 'tts' && task !== 'stt',
  },
];

function Installation({ model: { id, name, installed, download } }: { model: CatalogueEntry }) {
  const starting = useMutation({ mutationFn: () => api.post(`/v1/admin/models/${id}/download`) });
  if (installed) return <StateBadge tone="good">Installed</StateBadge>;
  if (download?.state === 'running') {
    return (
      <Stack gap={2} w={110}>
        <Text size="xs">Downloading {formatNumber(100 * download.progress, 0)}%</Text>
        <Progress value={100 * download.progress} size="sm" aria-label={`Download of ${name}`} />
      </Stack>
    );
  }
  const failure = starting.error?.message ?? download?.error;
  return (
    <Stack gap={4} align="flex-start">
      <Button
        variant="default"
        size="xs"
        leftSection={<Download />}
        loading={starting.isPending}
        aria-label={`Download ${name}`}
        onClick={() => starting.mutate()}
      >
        Download
      </Button>
      {failure && (
        <Text size="xs" c="var(--mantine-color-error)" w={200} role="alert" style={{ whiteSpace: 'normal' }}>
          {failure}
        </Text>
      )}
    </Stack>
  );
}

const columnsFor = (models: CatalogueEntry[], currency: string): (Column<CatalogueEntry> | false)[] => [
  {
    header: 'Model',
    kind: 'main',
    cell: (model) => (
      <Named name={model.default ? `${model.name} (default)` : model.name}>
        <div>{[model.id, model.licence].join(' · ')}</div>
        {model.best_for}
      </Named>
    ),
  },
  models.some(({ price }) => price !== null) && {
    header: 'Price',
    kind: 'number',
    cell: ({ price, unit }) =>
      typeof price === 'number' ? <Named name={formatMoney(price, currency)}>per {unit}</Named> : price,
  },
  { header: 'Size', kind: 'number', cell: ({ bytes }) => formatBytes(bytes) },
  { header: 'State', cell: (model) => <Installation model={model} /> },
];

export default function Models() {
  const catalogue = useApi<Catalogue>('/v1/admin/models', {
    refetchInterval: ({ state }) => state.data?.data.some(({ download }) => download?.state === 'running') && 1000,
  });
  return (
    <Page
      title="Models"
      description="Callers see a model once it is installed. Prices are changed in the service's settings."
    >
      <Loaded query={catalogue}>
        {({ data, currency }) =>
          GROUPS.map(({ holds, ...heading }) => {
            const models = data.filter(({ task }) => holds(task));
            return (
              <Panel key={heading.title} {...heading}>
                <DataTable
                  label={heading.title}
                  columns={columnsFor(models, currency)}
                  rows={models}
                  keyOf={({ id }) => id}
                />
              </Panel>
            );
          })
        }
      </Loaded>
    </Page>
  );
}
