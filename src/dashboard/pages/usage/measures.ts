import type { Usage } from '../../api/types.js';
import { formatDuration, formatMoney, formatNumber } from '../../format.js';

export type Row = Usage['data'][number];

export interface Measure {
  of: (row: Row) => number;
  format: (total: number) => string;
}

export const measuresIn = (currency: string) =>
  ({
    Audio: { of: (row) => row.audio_seconds, format: formatDuration },
    Requests: { of: (row) => row.requests, format: (count) => formatNumber(count) },
    Cost: { of: (row) => Number(row.cost), format: (amount) => formatMoney(amount, currency) },
  }) satisfies Record<string, Measure>;
export type MeasureName = keyof ReturnType<typeof measuresIn>;

export const totalOf = (rows: Row[], measure: Measure) => rows.reduce((sum, row) => sum + measure.of(row), 0);

export function totalsBy(rows: Row[], keyOf: (row: Row) => string, measure: Measure): Map<string, number> {
  const totals = new Map<string, number>();
  for (const row of rows) totals.set(keyOf(row), (totals.get(keyOf(row)) ?? 0) + measure.of(row));
  return totals;
}

/** In an order that keeps each model's colour the same from one chart to the next. */
export const modelsIn = (rows: Row[]) => [...new Set(rows.map(({ model }) => model))].sort();
