import { quote, ServiceError } from '../errors.js';
import type { Settings } from '../settings/index.js';
import { isPostgres } from '../store/dialects.js';
import type { Schema } from '../store/schema.js';
import type { Store } from '../store/store.js';
import { type Clock, dayOf, monthOf, nextMonthMs, secondsUntil, timestamp } from '../time.js';
import { draw, giveBack, hasFunds, type Use } from './funds.js';
import { Lines } from './lines.js';
import * as statements from './statements.js';
import { formatMoney, minutesToTicks } from './units.js';

type Account = Schema['accounts'];
export type Entry = Schema['ledger'];

const RESERVED = 'reserved by requests in progress';
const USED_UP = 'used up';
const RESERVED_RETRY_SECONDS = 5;

/** One request's use, expected or final. */
export interface Claim extends Use {
  requestId: string;
  organisationId: string;
  keyId: string;
}

export async function openAccount(store: Store, organisationId: string, { allowanceMinutes }: Settings) {
  await store
    .insertInto('accounts')
    .values({
      organisation_id: organisationId,
      balance: 0,
      remainder: 0,
      tts_allowance: minutesToTicks(allowanceMinutes.tts),
      stt_allowance: minutesToTicks(allowanceMinutes.stt),
      entries: 0,
    })
    .execute();
}

/** The lock puts an organisation's entries and reservations in order. */
async function lockAccount(transaction: Store, id: string): Promise<Account> {
  const [account] = (await statements.lockAccount(transaction, { id })).rows;
  if (!account) throw new Error(`The organisation ${id} has no account.`);
  return account;
}

const findEntry = (store: Store, organisation_id: string, kind: Entry['kind'], reference: string) =>
  store
    .selectFrom('ledger')
    .selectAll()
    .where((row) => row.and({ organisation_id, kind, reference }));

const deleteReservation = (store: Store, { organisationId, requestId }: Claim) =>
  statements.deleteReservation(store, { organisation_id: organisationId, request_id: requestId });

/** Adds an entry and moves the locked account to `after`. Does nothing, and gives false, if the reference is taken. */
async function append(
  transaction: Store,
  after: Account,
  entry: Omit<Entry, 'organisation_id' | 'number' | 'balance'>,
) {
  const { organisation_id, balance } = after;
  const number = after.entries + 1;
  const { numAffectedRows } = await statements.insertEntry(transaction, { ...entry, organisation_id, number, balance });
  if (!numAffectedRows) return false;
  await statements.saveAccount(transaction, { ...after, entries: number });
  return true;
}

/** Adds to a balance, within the caller's transaction. A repeat adds nothing, and gives the first one's entry. */
export async function credit(transaction: Store, organisationId: string, reference: string, amount: number) {
  const account = await lockAccount(transaction, organisationId);
  const balance = account.balance + amount;
  const isNew = await append(
    transaction,
    { ...account, balance },
    {
      kind: 'top_up',
      reference,
      key_id: null,
      model: null,
      ticks: 0,
      allowance_ticks: 0,
      price: 0,
      amount,
      created_at: timestamp(),
    },
  );
  if (isNew && !Number.isSafeInteger(balance)) {
    throw new ServiceError('validation_error', 'The balance would be too large to count exactly.');
  }
  const entry = await findEntry(transaction, organisationId, 'top_up', reference).executeTakeFirstOrThrow();
  if (entry.amount !== amount) {
    throw new ServiceError('conflict', `The top-up ${quote(reference)} was made for ${formatMoney(entry.amount)}.`);
  }
  return { entry, isNew };
}

/** Reserves funds for requests and charges for them. No call reads more than one organisation's open requests. */
export class Ledger {
  /** The requests whose reservations this process keeps alive. */
  private readonly reserved = new Set<string>();
  private readonly lines = new Lines();

  constructor(
    private readonly store: Store,
    private readonly settings: Pick<Settings, 'freeMinutes' | 'reservationSeconds'>,
    private readonly now: Clock = Date.now,
  ) {}

  /** Sets the request's reservation, or throws if other requests' reservations leave nothing. */
  async reserve(claim: Claim): Promise<void> {
    const { requestId, organisationId, model, task, price, ticks } = claim;
    // There is nothing to write, so there is no need to wait for writers.
    if (ticks === 0) return this.requireFunds(this.store, claim);
    await this.withAccount(organisationId, async (transaction, account) => {
      await this.requireFunds(transaction, claim, account);
      const expires_at = this.expiry();
      await transaction
        .insertInto('reservations')
        .values({ request_id: requestId, organisation_id: organisationId, model, task, price, ticks, expires_at })
        .onConflict((conflict) =>
          conflict.columns(['organisation_id', 'request_id']).doUpdateSet({ ticks, expires_at }),
        )
        .execute();
    });
    this.reserved.add(requestId);
  }

  /**
   * Charges for a request and ends its reservation, in one durable commit. A repeat charges nothing. A request that
   * pays as it goes numbers its instalments.
   */
  async charge(claim: Claim, instalment = 1): Promise<void> {
    const { requestId, organisationId, keyId, model, price, ticks } = claim;
    await this.withAccount(organisationId, async (transaction, account) => {
      const nowMs = this.now();
      const { left, allowanceTicks, cost } = draw(account, claim);
      const isNew = await append(
        transaction,
        { ...account, ...left },
        {
          kind: 'charge',
          reference: instalment === 1 ? requestId : `${requestId}.${instalment}`,
          key_id: keyId,
          model,
          ticks,
          allowance_ticks: allowanceTicks,
          price,
          amount: -cost,
          created_at: timestamp(nowMs),
        },
      );
      if (isNew) await this.addToSums(transaction, claim, { cost, requests: instalment === 1 ? 1 : 0 }, nowMs);
      if (this.reserved.has(requestId)) await deleteReservation(transaction, claim);
    });
    this.reserved.delete(requestId);
  }

  /**
   * Takes a request's charge back exactly, by an entry with the opposite signs. It does nothing if there is no such
   * charge, or on a repeat. The lock makes it wait for a charge that is still being committed.
   */
  async refund(claim: Claim): Promise<void> {
    const { requestId, organisationId } = claim;
    await this.withAccount(organisationId, async (transaction, account) => {
      const charge = await findEntry(transaction, organisationId, 'charge', requestId).executeTakeFirst();
      if (!charge) return;
      const { left, refunded } = giveBack(account, claim, charge.allowance_ticks);
      const ticks = -charge.ticks;
      const isNew = await append(
        transaction,
        { ...account, ...left },
        {
          ...charge,
          reference: `${requestId}.refund`,
          ticks,
          allowance_ticks: -charge.allowance_ticks,
          amount: refunded,
          created_at: timestamp(this.now()),
        },
      );
      const sums = { cost: -refunded, requests: -1 };
      if (isNew) await this.addToSums(transaction, { ...claim, ticks }, sums, Date.parse(charge.created_at));
    });
  }

  /** If this fails, the reservation is no longer renewed, and expires. */
  async release(claim: Claim): Promise<void> {
    if (this.reserved.delete(claim.requestId)) await deleteReservation(this.store, claim);
  }

  /** Extends this process's reservations, and removes those that a dead process left. */
  async renew(): Promise<void> {
    if (this.reserved.size > 0) {
      await this.store
        .updateTable('reservations')
        .set({ expires_at: this.expiry() })
        .where('request_id', 'in', [...this.reserved])
        .execute();
    }
    await this.store.deleteFrom('reservations').where('expires_at', '<=', timestamp(this.now())).execute();
  }

  private withAccount(id: string, work: (transaction: Store, locked: Account) => Promise<void>): Promise<void> {
    const run = () =>
      this.store.transaction().execute(async (transaction) => work(transaction, await lockAccount(transaction, id)));
    // SQLite has one line for all writers already.
    return isPostgres(this.store) ? this.lines.inTurn(id, run) : run();
  }

  private expiry(): string {
    return timestamp(this.now() + this.settings.reservationSeconds * 1000);
  }

  private async requireFunds(store: Store, claim: Claim, locked?: Account): Promise<void> {
    const { requestId, organisationId, model, task, price } = claim;
    const nowMs = this.now();
    const others = await store
      .selectFrom('reservations')
      .select(['model', 'task', 'price', 'ticks'])
      .where('organisation_id', '=', organisationId)
      .where('request_id', '!=', requestId)
      .where('expires_at', '>', timestamp(nowMs))
      .orderBy('request_id')
      .execute();

    if (price > 0) {
      const account =
        locked ??
        (await store
          .selectFrom('accounts')
          .selectAll()
          .where('organisation_id', '=', organisationId)
          .executeTakeFirstOrThrow());
      if (hasFunds(account, others, task)) return;
      const state = hasFunds(account, [], task) ? RESERVED : USED_UP;
      throw new ServiceError(
        'insufficient_balance',
        `The ${task.toUpperCase()} allowance and the balance are ${state}.`,
      );
    }

    const used = await store
      .selectFrom('monthly_free_usage')
      .select(['model', 'ticks'])
      .where((row) => row.and({ organisation_id: organisationId, month: monthOf(nowMs), model }))
      .execute();
    const { freeMinutes } = this.settings;
    const leaveSome = (uses: typeof used) =>
      uses.reduce((sum, use) => sum + (use.model === model ? use.ticks : 0), 0) < minutesToTicks(freeMinutes);
    if (leaveSome([...used, ...others])) return;
    // A reservation may yet be dropped or prove too large, so it is no reason to stay away until next month.
    const [state, retryAfterSeconds] = leaveSome(used)
      ? [RESERVED, RESERVED_RETRY_SECONDS]
      : [USED_UP, secondsUntil(nextMonthMs(nowMs), nowMs)];
    throw new ServiceError('quota_exceeded', `This month's ${freeMinutes} free minutes of ${model} are ${state}.`, {
      retryAfterSeconds,
    });
  }

  private async addToSums(
    transaction: Store,
    claim: Claim,
    sums: { cost: number; requests: number },
    nowMs: number,
  ): Promise<void> {
    const { organisationId: organisation_id, keyId, model, price, ticks } = claim;
    await statements.addUsage(transaction, {
      organisation_id,
      day: dayOf(nowMs),
      key_id: keyId,
      model,
      ticks,
      ...sums,
    });
    if (price === 0)
      await statements.addFreeUsage(transaction, { organisation_id, month: monthOf(nowMs), model, ticks });
  }
}
