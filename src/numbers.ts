export const MEGABYTE = 2 ** 20;
export const GIGABYTE = 2 ** 30;

export const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/** Of no values it is 0. */
export const meanOf = (values: readonly number[]): number => sumOf(values) / Math.max(values.length, 1);
