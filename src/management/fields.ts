import { z } from 'zod';
import type { LimitOverrides } from '../accounts/limits.js';
import { parseRange } from '../addresses.js';
import { Catalogue } from '../models/catalogue.js';
import type { Settings } from '../settings/index.js';

export const nameSchema = z
  .string()
  .trim()
  .min(1, 'Expected a name that is not blank.')
  .max(200)
  .refine((name) => !/\p{Cc}/u.test(name), 'Expected one line of text.');

/** As a browser's field for an email takes it, so that ada@localhost will do. Case makes no difference. */
export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254, { abort: true })
  .regex(z.regexes.html5Email, 'Expected an email address, such as ada@example.com.');

export const allowlistSchema = z
  .array(z.string().trim().refine(parseRange, 'Expected an IPv4 or IPv6 address, or a range such as 10.0.0.0/8.'))
  .max(500)
  .describe('Addresses and CIDR ranges. An empty list admits every address.');

export const moneySchema = z.string().describe("A decimal number in the operator's currency, with six decimals");

/** A limit on a mistyped model would never apply. */
export function requireKnownModels({ models = {} }: LimitOverrides, settings: Settings): void {
  let catalogue: Catalogue | undefined;
  for (const id of Object.keys(models)) (catalogue ??= new Catalogue(settings)).find(id);
}

export const toJson = (value: unknown): string | undefined => (value === undefined ? undefined : JSON.stringify(value));
