import type { Rule } from '../rules.js';

/** What a language does its own way. The names of units, currencies and months come from the Unicode locale data. */
export interface Customs {
  /** Shortened words that a name follows. */
  titles: Map<string, string>;
  abbreviations: Map<string, string>;
  /** A time on the hour and one past it, in which $1 and $2 are the hours and the minutes. */
  clock: [string, string];
  /** The word between an amount of money and its cents, if they are said apart. */
  cents?: string;
  /** The word between "million" and what it counts. */
  of?: string;
  /** Names for currency signs that the locale data gives too formally. */
  currencies?: Map<string, string>;
  minus?: string;
  /** The word for a dash between two numbers. */
  to?: string;
  /** Rules that come before and after those that all languages share. */
  first?: Rule[];
  last?: Rule[];
}
