export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

function format(value) {
  if (typeof value !== 'number' || Number.isInteger(value)) return String(value);
  return value.toFixed(Math.abs(value) < 100 ? 1 : 0);
}

/** Prints each `[label, { figure: value }]` of a scenario as it comes. */
export async function printFigures(rows) {
  for await (const [label, figures] of rows) {
    const cells = Object.entries(figures).map(([figure, value]) => `${figure} ${format(value)}`);
    console.log(`  ${label.padEnd(34)} ${cells.join('   ')}`);
  }
}
