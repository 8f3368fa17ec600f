const VALUES: Record<string, number> = { I: 1, V: 5, X: 10, L: 50, C: 100, D: 500, M: 1000 };

export const NUMERAL = '(?=[IVXLCDM])M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})';
/** Up to 29. */
export const SMALL_NUMERAL = '(?=[IVX])X{0,2}(?:I[XV]|V?I{0,3})';

/** In digits. */
export function valueOf(numeral: string): string {
  const values = Array.from(numeral, (letter) => VALUES[letter] ?? 0);
  return String(values.reduce((sum, value, index) => sum + (value < (values[index + 1] ?? 0) ? -value : value), 0));
}
