import { type SelectQueryBuilder, sql } from 'kysely';
import { z } from 'zod';

/** Lists run from newest to oldest. A page starts from a row, not an offset, so that a late one is as quick as the first. */
export const pageQuery = z.strictObject({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  before: z.string().min(1).optional().describe('The `next` of the page before'),
});
export type PageQuery = z.output<typeof pageQuery>;

/** For rows that are numbered. */
export const numberedPageQuery = pageQuery.extend({ before: z.coerce.number().int().min(1).optional() });
export type NumberedPageQuery = z.output<typeof numberedPageQuery>;

export const pageSchema = <T extends z.ZodType>(item: T) =>
  z.object({ object: z.literal('list'), data: z.array(item), next: z.string().nullable() });

export interface Page<T> {
  object: 'list';
  data: T[];
  next: string | null;
}

/** Reads one page of a query's rows, in falling order of the column `cursor`. */
export async function readPage<Tables, From extends keyof Tables, Row, Item>(
  rows: SelectQueryBuilder<Tables, From, Row>,
  cursor: keyof Row & keyof Item & string,
  { limit, before }: PageQuery | NumberedPageQuery,
  describe: (row: Row) => Item,
): Promise<Page<Item>> {
  const column = sql.ref(cursor);
  const earlier = before === undefined ? rows : rows.where(column, '<', before);
  const page = earlier.orderBy(column, 'desc').limit(limit + 1);
  return pageOf((await page.execute()).map(describe), limit, cursor);
}

/** `rows` are up to one more than `limit`, which shows whether another page follows. */
export function pageOf<T>(rows: T[], limit: number, cursor: keyof T): Page<T> {
  const data = rows.slice(0, limit);
  return { object: 'list', data, next: rows.length > limit ? String(data.at(-1)?.[cursor]) : null };
}
