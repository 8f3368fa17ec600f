import { Button, Group, SegmentedControl, Select, SimpleGrid } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { ChartColumn, Download } from 'lucide-react';
import { useState } from 'react';
import { type Query, withQuery } from '../../api/client.js';
import { useApi } from '../../api/queries.js';
import type { Usage } from '../../api/types.js';
import { Facts } from '../../components/facts.js';
import { Panel } from '../../components/page.js';
import { Empty, Loaded } from '../../components/states.js';
import { Breakdown, type Dimension } from './breakdown.js';
import { DailyChart } from './daily-chart.js';
import { type MeasureName, measuresIn, totalOf } from './measures.js';
import { type Period, PERIODS } from './periods.js';

interface Props {
  path: string;
  filter?: Query;
  breakdowns: Dimension[];
}

export function Report({ path, filter, breakdowns }: Props) {
  const [now] = useState(() => new Date());
  const [period, setPeriod] = useState<Period>('Last 30 days');
  const [chosen, setChosen] = useState<MeasureName>('Audio');
  const query = { ...filter, ...PERIODS[period](now) };
  const report = useApi<Usage>(withQuery(path, query), { placeholderData: keepPreviousData });
  const rows = report.data?.data ?? [];
  const measures = measuresIn(report.data?.currency ?? '');
  const totals = Object.entries(measures).map(
    ([name, measure]) => [name, measure.format(totalOf(rows, measure))] as const,
  );

  const actions = (
    <>
      <Select
        aria-label="Period"
        w={150}
        data={Object.keys(PERIODS)}
        value={period}
        onChange={(name) => setPeriod(name as Period)}
      />
      <Button
        component="a"
        href={withQuery(path, { ...query, format: 'csv' })}
        download
        variant="default"
        leftSection={<Download />}
      >
        CSV
      </Button>
    </>
  );
  return (
    <>
      <Panel title="By day" description="Days are in UTC." actions={actions}>
        <Loaded query={report}>
          {(usage) =>
            rows.length === 0 ? (
              <Empty icon={ChartColumn} title="Nothing was used in this period">
                Choose a longer one, or try the Speak and Transcribe pages.
              </Empty>
            ) : (
              <>
                <Group justify="space-between">
                  <Facts facts={Object.fromEntries(totals)} />
                  <SegmentedControl
                    aria-label="Measure"
                    size="xs"
                    data={Object.keys(measures)}
                    value={chosen}
                    onChange={(name) => setChosen(name as MeasureName)}
                  />
                </Group>
                <DailyChart usage={usage} measure={measures[chosen]} />
              </>
            )
          }
        </Loaded>
      </Panel>
      {rows.length > 0 && (
        <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
          {breakdowns.map((dimension) => (
            <Breakdown key={dimension} dimension={dimension} rows={rows} measure={measures[chosen]} />
          ))}
        </SimpleGrid>
      )}
    </>
  );
}
