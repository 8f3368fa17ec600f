import { z } from 'zod';
import { MalformedBodyError } from '../server/body.js';
import { Upload } from '../server/form-body.js';

/** A field that may be left out. Clients also say so with null, and forms with an empty string. */
export const optional = <T extends z.ZodType>(schema: T) =>
  z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional());

/** A boolean, or any of the words that forms and shell scripts write for one: True, 1, yes, on and their opposites. */
export const flag = z.union([z.boolean(), z.coerce.string().trim().pipe(z.stringbool())], 'Expected true or false.');

/** A number, quoted or not. */
export const decimal = z.union([z.number(), z.string().trim().min(1).pipe(z.coerce.number())], 'Expected a number.');

/** One of a few values, which the refusal lists. */
export const oneOf = <const T extends string | number>(values: readonly T[]) =>
  z.literal(values, `Expected one of ${values.join(', ')}.`);

const MAX_ITEMS = 1000;

/** A list, which a form or a query may also give as one bare value. Of one that is too long, little is looked at. */
export const list = <T extends z.ZodType>(item: T) =>
  z.preprocess(
    (value) =>
      Array.isArray(value)
        ? (value as unknown[]).slice(0, MAX_ITEMS + 1)
        : value === null || value === undefined
          ? []
          : [value],
    z.array(item).max(MAX_ITEMS).default([]),
  );

export const upload = z
  .instanceof(Upload, { error: 'Expected a file: send this part with a file name.' })
  .meta({ type: 'string', format: 'binary' });

/** Checks a body's structure: which fields it has, and of what type. Their values are judged later. */
export function parseFields<T extends z.ZodType>(schema: T, body: unknown, part?: 'query'): z.output<T> {
  const result = schema.safeParse(body, { reportInput: true });
  if (result.success) return result.data;
  throw new MalformedBodyError(
    result.error.issues.map(({ path, input, message }) => ({
      path: path.map(String),
      ...(input === undefined
        ? { message: 'This field is required.', kind: 'missing' }
        : { message, kind: 'type_error' }),
    })),
    part,
  );
}
