import type { Task } from '../models/manifest.js';
import type { Schema } from '../store/schema.js';
import { TICKS_PER_MINUTE } from './units.js';

export type Funds = Pick<Schema['accounts'], 'balance' | 'remainder' | 'tts_allowance' | 'stt_allowance'>;

/** An amount of one model's audio. */
export interface Use {
  model: string;
  task: Task;
  /** Micros for a minute. 0 makes the model free. */
  price: number;
  ticks: number;
}

/** Pays from the allowance and then from the balance. What is short of a whole micro is carried to the next use. */
export function draw(funds: Funds, { task, price, ticks }: Use) {
  const allowance = `${task}_allowance` as const;
  const allowanceTicks = price === 0 ? 0 : Math.min(ticks, funds[allowance]);
  const owed = BigInt(ticks - allowanceTicks) * BigInt(price) + BigInt(funds.remainder);
  const cost = Number(owed / BigInt(TICKS_PER_MINUTE));
  const left: Funds = {
    ...funds,
    [allowance]: funds[allowance] - allowanceTicks,
    balance: funds.balance - cost,
    remainder: Number(owed % BigInt(TICKS_PER_MINUTE)),
  };
  return { left, allowanceTicks, cost };
}

/** Undoes a `draw` of which the allowance covered `allowanceTicks`, whatever has been drawn since. */
export function giveBack(funds: Funds, { task, price, ticks }: Use, allowanceTicks: number) {
  const allowance = `${task}_allowance` as const;
  const minute = BigInt(TICKS_PER_MINUTE);
  const due = BigInt(ticks - allowanceTicks) * BigInt(price) - BigInt(funds.remainder);
  const refunded = (due + minute - 1n) / minute;
  const left: Funds = {
    ...funds,
    [allowance]: funds[allowance] + allowanceTicks,
    balance: funds.balance + Number(refunded),
    remainder: Number(refunded * minute - due),
  };
  return { left, refunded: Number(refunded) };
}

/** Whether anything would be left for a paid model of `task` once the reserved uses were paid for. */
export function hasFunds(funds: Funds, reserved: Use[], task: Task): boolean {
  const left = reserved.reduce((before, use) => draw(before, use).left, funds);
  return left[`${task}_allowance`] > 0 || left.balance > 0;
}
