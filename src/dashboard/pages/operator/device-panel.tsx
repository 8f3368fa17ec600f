import type { EngineDescription } from '#server/engine/types.js';
import { Text } from '@mantine/core';
import { Facts } from '../../components/facts.js';
import { Panel } from '../../components/page.js';
import { formatBytes } from '../../format.js';

export function DevicePanel({ engine }: { engine: EngineDescription }) {
  const { device, threads, instructionSet, arithmetic, gpus, declined } = engine;
  const runsOn = device === 'cuda' ? 'GPU' : 'Processor';
  return (
    <Panel title="Device">
      <Facts facts={{ 'Runs on': runsOn, Threads: threads, Instructions: instructionSet, Arithmetic: arithmetic }} />
      {gpus.map(({ index, name, heldBytes, limitBytes }) => (
        <Facts
          key={index}
          facts={{ [`GPU ${index}`]: name, Memory: `${formatBytes(heldBytes)} of ${formatBytes(limitBytes)}` }}
        />
      ))}
      {declined.map((reason) => (
        <Text key={reason} size="sm" c="dimmed">
          {reason}
        </Text>
      ))}
    </Panel>
  );
}
