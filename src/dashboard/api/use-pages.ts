import { keepPreviousData, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { type Query, withQuery } from './client.js';
import { useApi } from './queries.js';
import type { Page } from './types.js';

const PAGE_SIZE = 25;

export interface Pages<Row, Extra = unknown> {
  query: UseQueryResult<Page<Row> & Extra>;
  number: number;
  /** Each is there only if there is such a page. */
  newer: (() => void) | undefined;
  older: (() => void) | undefined;
}

/** Walks one of the service's lists, and returns to its first page when the filter changes. */
export function usePages<Row, Extra = unknown>(path: string, filter: Query = {}): Pages<Row, Extra> {
  const list = withQuery(path, filter);
  const [walk, setWalk] = useState({ list, cursors: [] as string[] });
  if (walk.list !== list) setWalk({ list, cursors: [] });
  const { cursors } = walk;
  const goTo = (next: string[]) => () => setWalk({ list, cursors: next });

  const address = withQuery(path, { ...filter, limit: PAGE_SIZE, before: cursors.at(-1) });
  const query = useApi<Page<Row> & Extra>(address, { placeholderData: keepPreviousData });
  const next = query.data?.next;
  const wasEmptied = cursors.length > 0 && !query.isFetching && query.data?.data.length === 0;
  if (wasEmptied) setWalk({ list, cursors: cursors.slice(0, -1) });
  return {
    query,
    number: cursors.length + 1,
    newer: cursors.length > 0 ? goTo(cursors.slice(0, -1)) : undefined,
    // The page before stays in view while this one loads, and its cursor has been followed already.
    older: next ? goTo(query.isPlaceholderData ? cursors : [...cursors, next]) : undefined,
  };
}
