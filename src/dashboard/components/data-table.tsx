import { Table, Text, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './data-table.module.css';

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** `main` takes the spare width, and heads the row on a phone. The header of `actions` is read out, but not shown. */
  kind?: 'main' | 'number' | 'actions';
}

export interface TableProps<Row> {
  label: string;
  /** A column that the reader may not see is `false`. */
  columns: (Column<Row> | false)[];
  keyOf: (row: Row) => string | number;
}

/** A table, whose rows become cards where it has little room. */
export function DataTable<Row>({ label, columns, rows, keyOf }: TableProps<Row> & { rows: Row[] }) {
  const shown = columns.filter((column) => column !== false);
  return (
    <div className={classes.frame}>
      <Table aria-label={label} className={classes.table} verticalSpacing="sm" borderColor="var(--line)">
        <Table.Thead>
          <Table.Tr>
            {shown.map(({ header, kind }) => (
              <Table.Th key={header} data-kind={kind}>
                {kind === 'actions' ? <VisuallyHidden>{header}</VisuallyHidden> : header}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={keyOf(row)}>
              {shown.map(({ header, kind, cell }) => (
                <Table.Td key={header} data-kind={kind} data-label={header}>
                  {cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

/** A cell with a name, and a quieter line under it. */
export function Named({ name, children }: { name: ReactNode; children?: ReactNode }) {
  return (
    <div>
      <Text size="sm" fw={500} component="div">
        <bdi>{name}</bdi>
      </Text>
      <Text size="xs" c="dimmed" component="div">
        {children}
      </Text>
    </div>
  );
}
