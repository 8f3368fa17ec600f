import { Button, Group, Text } from '@mantine/core';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import type { Pages } from '../api/use-pages.js';
import { DataTable, type TableProps } from './data-table.js';
import { Loaded } from './states.js';

/** One page of a list at a time, so that a long list costs no more than a short one. */
export function PagedTable<Row>({ pages, empty, ...table }: TableProps<Row> & { pages: Pages<Row>; empty: ReactNode }) {
  const { query, number, newer, older } = pages;
  const turn = (go?: () => void) => (event: MouseEvent) => {
    go?.();
    event.currentTarget.closest('section')?.scrollIntoView();
  };
  return (
    <>
      <Loaded query={query}>{({ data }) => (data.length > 0 ? <DataTable {...table} rows={data} /> : empty)}</Loaded>
      {(newer ?? older) && (
        <Group justify="flex-end" gap="xs">
          <Text size="sm" c="dimmed" mr="auto" role="status">
            Page {number}
          </Text>
          <Button variant="default" size="xs" leftSection={<ChevronLeft />} disabled={!newer} onClick={turn(newer)}>
            Newer
          </Button>
          <Button variant="default" size="xs" rightSection={<ChevronRight />} disabled={!older} onClick={turn(older)}>
            Older
          </Button>
        </Group>
      )}
    </>
  );
}
