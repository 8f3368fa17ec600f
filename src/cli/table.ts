/** Prints rows in aligned columns. */
export function printTable(rows: string[][]): void {
  const widthOf = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  for (const row of rows) {
    const cells = row.map((cell, column) => cell.padEnd(widthOf(column)));
    console.log(cells.join('  ').trimEnd());
  }
}

/** Prints some fields of each record as a table, or all of them as JSON. */
export function printRecords<T>(records: T[], columns: readonly (keyof T & string)[], asJson = false): void {
  const rows = records.map((record) => columns.map((column) => String(record[column] ?? '-')));
  if (asJson) console.log(JSON.stringify(records, null, 2));
  else printTable([columns.map((column) => column.toUpperCase()), ...rows]);
}
