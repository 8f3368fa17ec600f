import { ColorSwatch, Group, Text } from '@mantine/core';
import type { Usage } from '../../api/types.js';
import { seriesColour } from '../../components/series.js';
import { formatDay } from '../../format.js';
import classes from './daily-chart.module.css';
import { type Measure, modelsIn, totalsBy } from './measures.js';
import { daysOf } from './periods.js';

/** A column for each day, with a part for each model. */
export function DailyChart({ usage, measure }: { usage: Usage; measure: Measure }) {
  const days = daysOf(usage);
  const models = modelsIn(usage.data);
  const byDay = totalsBy(usage.data, ({ day }) => day, measure);
  const parts = totalsBy(usage.data, ({ day, model }) => day + model, measure);
  const highest = Math.max(...byDay.values());
  const describe = (day: string) => `${formatDay(day)}: ${measure.format(byDay.get(day) ?? 0)}`;

  return (
    <>
      <div className={classes.chart}>
        <div className={classes.scale} aria-hidden>
          {[1, 0.5, 0].map((share) => (
            <span key={share}>{measure.format(share * highest)}</span>
          ))}
        </div>
        <div className={classes.plot} role="group" aria-label="Usage by day">
          {days.map((day) => (
            <div key={day} className={classes.day} role="img" aria-label={describe(day)}>
              {models.map((model, index) => {
                const height = `${(100 * (parts.get(day + model) ?? 0)) / (highest || 1)}%`;
                return <div key={model} style={{ height, background: seriesColour(index) }} />;
              })}
            </div>
          ))}
        </div>
        <div className={classes.days} aria-hidden>
          {[usage.from, days[days.length >> 1] ?? usage.from, usage.to].map((day) => (
            <span key={day}>{formatDay(day)}</span>
          ))}
        </div>
      </div>
      <Group gap="md" justify="center">
        {models.map((model, index) => (
          <Group key={model} gap={6}>
            <ColorSwatch color={seriesColour(index)} size={10} withShadow={false} />
            <Text size="xs">{model}</Text>
          </Group>
        ))}
      </Group>
    </>
  );
}
