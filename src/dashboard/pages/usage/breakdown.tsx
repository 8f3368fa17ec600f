import { Group, Progress, Text } from '@mantine/core';
import { Panel } from '../../components/page.js';
import { seriesColour } from '../../components/series.js';
import { formatNumber } from '../../format.js';
import { type Measure, modelsIn, type Row, totalsBy } from './measures.js';

const SHOWN = 8;

const DIMENSIONS = {
  model: { title: 'By model', idOf: (row: Row) => row.model, nameOf: (row: Row) => row.model },
  key: { title: 'By key or person', idOf: (row: Row) => row.key_id, nameOf: (row: Row) => row.key_name ?? row.key_id },
  organisation: {
    title: 'By organisation',
    idOf: (row: Row) => row.organisation_id,
    nameOf: (row: Row) => row.organisation_name,
  },
};
export type Dimension = keyof typeof DIMENSIONS;

export function Breakdown({ dimension, rows, measure }: { dimension: Dimension; rows: Row[]; measure: Measure }) {
  const { title, idOf, nameOf } = DIMENSIONS[dimension];
  const names = new Map(rows.map((row) => [idOf(row), nameOf(row)]));
  const totals = [...totalsBy(rows, idOf, measure)].sort(([, a], [, b]) => b - a);
  const highest = totals[0]?.[1] ?? 0;
  const colourOf = (id: string) =>
    dimension === 'model' ? seriesColour(modelsIn(rows).indexOf(id)) : 'var(--mantine-color-dimmed)';

  return (
    <Panel title={title}>
      {totals.slice(0, SHOWN).map(([id, total]) => (
        <div key={id}>
          <Group justify="space-between" wrap="nowrap" mb={4}>
            <Text size="sm" truncate>
              {names.get(id)}
            </Text>
            <Text size="sm" fw={500} flex="none">
              {measure.format(total)}
            </Text>
          </Group>
          <Progress value={highest && (100 * total) / highest} color={colourOf(id)} size="sm" aria-hidden />
        </div>
      ))}
      {totals.length > SHOWN && (
        <Text size="xs" c="dimmed">
          The CSV has {formatNumber(totals.length - SHOWN)} more.
        </Text>
      )}
    </Panel>
  );
}
