import { type Expression, sql, type SqlBool } from 'kysely';

/** Text without the differences that a search ignores: case, accents, and the forms of quotation marks and spaces. */
export const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .replaceAll('ß', 'ss')
    .replaceAll('ς', 'σ')
    .replace(/[‘’]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .normalize();

/** A word may stand anywhere, also inside another, since Chinese and Japanese put no spaces between them. */
export function containsWords(search: string): Expression<SqlBool>[] {
  const words = new Set(fold(search).split(' ').filter(Boolean));
  return [...words].map((word) => sql`folded_text like ${`%${word.replace(/[!%_]/g, '!$&')}%`} escape '!'`);
}
