import { quote } from '../errors.js';
import { sumOf } from '../numbers.js';
import { InvalidTextError } from './errors.js';
import type { Traced } from './traced.js';

/** Stands in the text where a break was. */
export const BREAK = '\uF000';

const MAX_SECONDS = 10;
const MAX_TOTAL_SECONDS = 600;
const SECONDS_BY_STRENGTH = new Map(
  Object.entries({ none: 0, 'x-weak': 0.1, weak: 0.2, medium: 0.4, strong: 0.7, 'x-strong': 1.2 }),
);

const TAG = /<break(?=[\s/>])([^<>]{0,200})>(?:<\/break>)?/gi;

function secondsOf(attributes: string): number {
  const valueOf = (name: string) =>
    new RegExp(String.raw`\b${name}\s*=\s*\\?["'“”‘’]?([^"'“”‘’/\\]*)`, 'i').exec(attributes)?.[1]?.trim();
  const time = valueOf('time');
  if (time === undefined) {
    const strength = valueOf('strength') ?? 'medium';
    const seconds = SECONDS_BY_STRENGTH.get(strength.toLowerCase());
    if (seconds !== undefined) return seconds;
    const valid = [...SECONDS_BY_STRENGTH.keys()].join(', ');
    throw new InvalidTextError(`A break's strength must be one of ${valid}, but is ${quote(strength)}.`);
  }
  const [, amount, milli] = /^(\d+(?:\.\d+)?|\.\d+) ?(m?)s$/i.exec(time) ?? [];
  const seconds = Number(amount) / (milli ? 1000 : 1);
  if (seconds <= MAX_SECONDS) return seconds;
  throw new InvalidTextError(
    `A break's time must be like "500ms" or "1.5s", up to ${MAX_SECONDS} s, but is ${quote(time)}.`,
  );
}

/** Puts BREAK in place of each `<break>` tag, and gives the length of each by the place of its tag in the text. */
export function takeBreaks(text: Traced): { text: Traced; breaks: Map<number, number> } {
  const breaks = new Map<number, number>();
  const marked = text.replace(TAG, ({ 1: attributes = '', index }) => {
    breaks.set(index, secondsOf(attributes));
    return ` ${BREAK} `;
  });
  if (sumOf([...breaks.values()]) > MAX_TOTAL_SECONDS) {
    throw new InvalidTextError(`The breaks of one text may add up to ${MAX_TOTAL_SECONDS} s.`);
  }
  return { text: marked, breaks };
}
