/** Prints rows in aligned columns. */
export function printTable(rows: string[][]): void {
  const widths = rows[0]?.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  for (const row of rows) {
    const cells = row.map((cell, column) => cell.padEnd(widths?.[column] ?? 0));
    console.log(cells.join('  ').trimEnd());
  }
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** Prints some fields of each record as a table, or all of them as JSON. */
export function printRecords<T>(records: T[], columns: readonly (keyof T & string)[], asJson = false): void {
  const rows = records.map((record) => columns.map((column) => String(record[column] ?? '-')));
  if (asJson) printJson(records);
  else printTable([columns.map((column) => column.toUpperCase()), ...rows]);
}
