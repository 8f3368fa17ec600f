import { Progress } from '@mantine/core';
import { useApi } from '../../api/queries.js';
import type { Status as Standing } from '../../api/types.js';
import { type Column, DataTable, Named } from '../../components/data-table.js';
import { Figure, Figures } from '../../components/facts.js';
import { Page, Panel } from '../../components/page.js';
import { Loaded } from '../../components/states.js';
import { capitalise, formatBytes, formatDuration, formatNumber } from '../../format.js';
import { DevicePanel } from './device-panel.js';
import { MaintenancePanel } from './maintenance-panel.js';

type QueueName = keyof Standing['queues'];

const percent = (share: number) => `${formatNumber(100 * share, 0)}%`;

const QUEUES: Record<QueueName, { holds: string; format: (amount: number) => string }> = {
  live: { holds: 'Work on streams', format: formatDuration },
  short: { holds: 'Work on brief requests', format: formatDuration },
  bulk: { holds: 'Work on long requests and clones', format: formatDuration },
  listening: { holds: "Live transcription's share of the engine", format: percent },
  speaking: { holds: "Spoken turns' share of the engine", format: percent },
  memory: { holds: 'Uploads, and the audio decoded from them', format: formatBytes },
};

const columnsFor = (queues: Standing['queues']): Column<QueueName>[] => [
  { header: 'Queue', kind: 'main', cell: (name) => <Named name={capitalise(name)}>{QUEUES[name].holds}</Named> },
  { header: 'Requests', kind: 'number', cell: (name) => formatNumber(queues[name].requests) },
  {
    header: 'Held',
    kind: 'number',
    cell: (name) => [queues[name].held, queues[name].limit].map((amount) => QUEUES[name].format(amount)).join(' of '),
  },
  {
    header: 'Load',
    cell: (name) => (
      <Progress
        w={160}
        value={Math.min((100 * queues[name].held) / queues[name].limit, 100)}
        aria-label={`Load of ${name}`}
      />
    ),
  },
];

export default function Status() {
  const status = useApi<Standing>('/v1/admin/status', { refetchInterval: 2000 });
  return (
    <Page title="Status" description="The process that answered, every two seconds. Each replica has its own queues.">
      <Loaded query={status}>
        {({ ready, version, uptime_s, memory_bytes, sockets, device, queues }) => (
          <>
            <Figures>
              <Figure label="Service" value={ready ? 'Ready' : 'Not ready'}>
                Version {version}
              </Figure>
              <Figure label="Up for" value={formatDuration(uptime_s)} />
              <Figure label="Memory" value={formatBytes(memory_bytes)} />
              <Figure label="Open sockets" value={formatNumber(sockets)} />
            </Figures>
            <DevicePanel engine={device} />
            <Panel title="Queues" description="A request that would overfill one gets 503 at once.">
              <DataTable
                label="Queues"
                columns={columnsFor(queues)}
                rows={Object.keys(QUEUES) as QueueName[]}
                keyOf={String}
              />
            </Panel>
          </>
        )}
      </Loaded>
      <MaintenancePanel />
    </Page>
  );
}
