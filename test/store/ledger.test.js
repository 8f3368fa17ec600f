import test from 'ava';
import fc from 'fast-check';
import { sql } from 'kysely';
import { draw } from '../../dist/billing/funds.js';
import { Ledger } from '../../dist/billing/ledger.js';
import { formatMoney, parseMoney, secondsToTicks, TICKS_PER_SECOND } from '../../dist/billing/units.js';
import { topUp } from '../../dist/management/money.js';
import { createOrganisation } from '../../dist/management/organisations.js';
import { connect, newClusterManager, postgresTest, testOnBoth } from '../support/store.js';

const SETTINGS = { SYRINX_FREE_MINUTES: '1', SYRINX_TTS_ALLOWANCE_MINUTES: '0.5', SYRINX_STT_ALLOWANCE_MINUTES: '1' };
const RATE = 16_000;
const MINUTE = 60 * RATE;
const RESERVATION_MS = 30_000;
const MODELS = [
  { model: 'speaks', task: 'tts', price: 10_007 },
  { model: 'hears', task: 'stt', price: 4001 },
  { model: 'hears-well', task: 'stt', price: 9973 },
  { model: 'free', task: 'stt', price: 0 },
];

/** The rules at their plainest: everything is worked out afresh from the list of all that has happened. */
class Books {
  charges = new Map();
  topUps = new Map();
  reservations = new Map();

  static month = (timeMs) => new Date(timeMs).toISOString().slice(0, 7);

  fundsAfter(uses) {
    const allowance = { tts: MINUTE / 2, stt: MINUTE };
    let owed = 0;
    for (const { task, price, samples } of uses.filter((use) => use.price > 0)) {
      const covered = Math.min(samples, allowance[task]);
      allowance[task] -= covered;
      owed += (samples - covered) * price;
    }
    const paid = [...this.topUps.values()].reduce((sum, amount) => sum + amount, 0);
    return { allowance, balance: paid - Math.floor(owed / MINUTE) };
  }

  reserve(id, use, nowMs) {
    const open = [...this.reservations]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .filter(([other, { untilMs }]) => other !== id && untilMs > nowMs);
    const uses = [...this.charges.values(), ...open.map(([, reserved]) => reserved)];
    if (use.price === 0) {
      const counted = uses.filter(({ price, month }) => price === 0 && [undefined, Books.month(nowMs)].includes(month));
      if (counted.reduce((sum, { samples }) => sum + samples, 0) >= MINUTE) return 'quota_exceeded';
    } else {
      const { allowance, balance } = this.fundsAfter(uses);
      if (allowance[use.task] <= 0 && balance <= 0) return 'insufficient_balance';
    }
    this.reservations.set(id, { ...use, untilMs: nowMs + RESERVATION_MS, isAlive: true });
    return 'done';
  }

  release(id) {
    if (this.reservations.get(id)?.isAlive) this.reservations.delete(id);
    return 'done';
  }

  charge(id, use, nowMs) {
    if (!this.charges.has(id)) this.charges.set(id, { ...use, month: Books.month(nowMs) });
    return this.release(id);
  }

  topUp(reference, amount) {
    if (!this.topUps.has(reference)) this.topUps.set(reference, amount);
    return this.topUps.get(reference) === amount ? 'done' : 'conflict';
  }

  renew(nowMs) {
    for (const [id, reservation] of this.reservations) {
      if (reservation.isAlive) reservation.untilMs = nowMs + RESERVATION_MS;
      else if (reservation.untilMs <= nowMs) this.reservations.delete(id);
    }
  }
}

const action = fc.record({
  kind: fc.constantFrom('reserve', 'reserve', 'reserve', 'charge', 'charge', 'release', 'topUp'),
  request: fc.nat(15),
  samples: fc.integer({ min: 1, max: MINUTE }),
  amount: fc.constantFrom(1, 3000, -2000),
});
const moment = fc.record({
  afterMs: fc.constantFrom(0, 1, 9999, 10_000, 30_000, 29 * 86_400_000),
  event: fc.constantFrom('none', 'none', 'renew', 'renew', 'crash'),
  together: fc.array(action, { minLength: 1, maxLength: 5 }),
});

testOnBoth(
  'the ledger agrees with a simple model through month ends, cancels, crashes and top-ups',
  async (t, open) => {
    const manager = await open(SETTINGS);
    const { store, settings } = manager;
    const outcomes = new Set();
    const property = fc.asyncProperty(fc.array(moment, { minLength: 8, maxLength: 16 }), async (moments) => {
      const { id: organisationId } = await createOrganisation(manager, { name: 'Customer' });
      const rowsOf = (table) =>
        store.selectFrom(table).selectAll().where('organisation_id', '=', organisationId).execute();
      let nowMs = Date.parse('2028-01-31T23:59:50Z');
      let ledger = new Ledger(store, settings, () => nowMs);
      const books = new Books();

      for (const { afterMs, event, together } of moments) {
        nowMs += afterMs;
        if (event === 'renew') {
          await ledger.renew();
          books.renew(nowMs);
        } else if (event === 'crash') {
          ledger = new Ledger(store, settings, () => nowMs);
          for (const reservation of books.reservations.values()) reservation.isAlive = false;
        }
        // One request's steps follow one another, as its bill has them do.
        const actions = together.filter(
          ({ request }, index) => together.findIndex((other) => other.request === request) === index,
        );
        const expected = [];
        const started = actions.map(({ kind, request, samples, amount }) => {
          const requestId = `${organisationId}-${request}`;
          const use = { ...MODELS[request % MODELS.length], samples };
          expected.push(kind === 'topUp' ? books.topUp(requestId, amount) : books[kind](requestId, use, nowMs));
          if (kind === 'topUp')
            return () => topUp(manager, organisationId, { reference: requestId, amount: formatMoney(amount) });
          const claim = { ...use, requestId, organisationId, keyId: 'key', ticks: secondsToTicks(samples / RATE) };
          return () => ledger[kind](claim);
        });
        // Each gets in SQLite's line before the next starts, and none has finished by then. PostgreSQL keeps no order.
        const pending = [];
        for (const start of started) {
          pending.push(
            start().then(
              () => 'done',
              (error) => error.code,
            ),
          );
          if (settings.cluster) await pending.at(-1);
          for (let turn = 0; turn < 100; turn++) await null;
        }
        t.deepEqual(await Promise.all(pending), expected);
        for (const outcome of expected) outcomes.add(outcome);
      }

      const [[account], entries, usage, reservations] = await Promise.all(
        ['accounts', 'ledger', 'daily_usage', 'reservations'].map(rowsOf),
      );
      const { allowance, balance } = books.fundsAfter([...books.charges.values()]);
      const sum = (rows, field) => rows.reduce((total, row) => total + row[field], 0);
      const ticksOf = (samples) => samples * (TICKS_PER_SECOND / RATE);
      t.like(account, { balance, tts_allowance: ticksOf(allowance.tts), stt_allowance: ticksOf(allowance.stt) });
      t.is(sum(entries, 'amount'), balance);
      t.is(entries.length, books.charges.size + books.topUps.size);
      t.is(sum(usage, 'ticks'), ticksOf(sum([...books.charges.values()], 'samples')));
      t.is(
        sum(usage, 'cost') +
          sum(
            entries.filter(({ kind }) => kind === 'charge'),
            'amount',
          ),
        0,
      );
      t.deepEqual(reservations.map(({ request_id }) => request_id).sort(), [...books.reservations.keys()].sort());
    });
    await fc.assert(property, { seed: 5, numRuns: settings.cluster ? 25 : 60 });
    t.deepEqual([...outcomes].sort(), ['conflict', 'done', 'insufficient_balance', 'quota_exceeded']);
  },
);

testOnBoth('8: a caller is sent away until next month only once the free minutes are spent', async (t, open) => {
  const { store, settings, actor } = await open(SETTINGS);
  const ledger = new Ledger(store, settings, () => Date.parse('2028-01-31T00:00:00Z'));
  const claim = (requestId) => ({ ...MODELS[3], ...actor, requestId, ticks: secondsToTicks(60) });
  const refusal = () => t.throwsAsync(ledger.reserve(claim('second')), { code: 'quota_exceeded' });
  await ledger.reserve(claim('first'));
  t.is((await refusal()).retryAfterSeconds, 5);
  await ledger.charge(claim('first'));
  t.is((await refusal()).retryAfterSeconds, 86_400);
});

testOnBoth('processes that race reserve the last funds once, and charge each request once', async (t, open) => {
  const first = await open({ SYRINX_TTS_ALLOWANCE_MINUTES: '0' });
  const managers = [first, await connect(t, first.settings)];
  const ledgers = managers.map(({ store, settings }) => new Ledger(store, settings));
  const { id: organisationId } = await createOrganisation(first, { name: 'Customer' });
  await Promise.all(managers.map((manager) => topUp(manager, organisationId, { reference: 'one', amount: '5' })));
  const use = { organisationId, keyId: 'key', model: 'speaks', task: 'tts', price: 1e6, ticks: secondsToTicks(60) };
  const claims = Array.from({ length: 20 }, (_, index) => ({ ...use, requestId: `request-${index}` }));

  const outcomes = await Promise.allSettled(claims.map((claim, index) => ledgers[index % 2].reserve(claim)));
  t.is(outcomes.filter(({ status }) => status === 'fulfilled').length, 5);
  await Promise.all(claims.flatMap((claim) => ledgers.map((ledger) => ledger.charge(claim))));
  const entries = await first.store.selectFrom('ledger').select(['number', 'balance']).orderBy('number').execute();
  t.deepEqual(
    entries,
    Array.from({ length: 21 }, (_, index) => ({ number: index + 1, balance: (5 - index) * 1e6 })),
  );
});

testOnBoth('a refund leaves the funds and the usage as if the request had never been charged', async (t, open) => {
  const manager = await open(SETTINGS);
  const { store, settings } = manager;
  const ledger = new Ledger(store, settings, () => 0);
  async function booksAfter(uses, refunded, { isCharged }) {
    const { id: organisationId } = await createOrganisation(manager, { name: 'Customer' });
    const claims = uses.map((use, index) => ({ ...use, organisationId, keyId: 'key', requestId: String(index) }));
    for (const [index, claim] of claims.entries()) if (isCharged || index !== refunded) await ledger.charge(claim);
    for (let repeat = 0; repeat < 2; repeat++) await ledger.refund(claims[refunded]);
    const of = (table) => store.selectFrom(table).where('organisation_id', '=', organisationId);
    const sum = async (table, column) =>
      (await of(table).selectAll().execute()).reduce((all, row) => all + row[column], 0);
    return [
      await of('accounts').select(['balance', 'remainder', 'tts_allowance', 'stt_allowance']).execute(),
      await Promise.all(['cost', 'ticks', 'requests'].map((column) => sum('daily_usage', column))),
      [await sum('ledger', 'amount'), await sum('monthly_free_usage', 'ticks')],
    ];
  }
  const [speaks, hears, , free] = MODELS;
  const uses = [
    { ...hears, ticks: secondsToTicks(77.7) },
    { ...speaks, ticks: secondsToTicks(31.3) },
    { ...hears, ticks: secondsToTicks(0.013) },
    { ...free, ticks: secondsToTicks(5) },
    { ...hears, ticks: secondsToTicks(9.1) },
  ];
  // Not the first: its allowance comes back as allowance, which the later ones would otherwise have used.
  for (const refunded of [1, 2, 3, 4]) {
    t.deepEqual(
      await booksAfter(uses, refunded, { isCharged: true }),
      await booksAfter(uses, refunded, { isCharged: false }),
    );
  }
});

postgresTest("an organisation whose account is locked leaves connections for the others' charges", async (t) => {
  const manager = await newClusterManager(t);
  const ledger = new Ledger(manager.store, manager.settings);
  const { id } = await createOrganisation(manager, { name: 'Busy' });
  const charge = (organisationId, requestId) =>
    ledger.charge({ ...MODELS[0], organisationId, requestId, keyId: 'key', ticks: 1 });
  const lock = await manager.store.startTransaction().execute();
  await lock.selectFrom('accounts').selectAll().where('organisation_id', '=', id).forUpdate().execute();
  const waiting = Promise.all(Array.from({ length: 30 }, (_, index) => charge(id, String(index))));
  await t.notThrowsAsync(charge('org_owner', 'other'));
  await lock.rollback().execute();
  await waiting;
});

testOnBoth('the database refuses to change or remove an entry', async (t, open) => {
  const manager = await open();
  const { store, settings } = manager;
  await topUp(manager, 'org_owner', { reference: 'one', amount: '5' });
  const attempts = [
    'update ledger set amount = 0',
    'delete from ledger',
    ...(settings.cluster ? ['truncate ledger'] : []),
  ];
  for (const attempt of attempts) await t.throwsAsync(sql.raw(attempt).execute(store), { message: /only added to/ });
});

test('a million short requests cost what one long one does', (t) => {
  const start = { balance: 0, remainder: 0, tts_allowance: secondsToTicks(100.5), stt_allowance: 0 };
  const use = (samples) => ({ task: 'tts', price: 10_007, ticks: secondsToTicks(samples / 24_000) });
  let funds = start;
  for (let count = 0; count < 1e6; count++) funds = draw(funds, use(7)).left;
  t.deepEqual(funds, draw(start, use(7e6)).left);
  t.is(funds.balance, -Math.floor(((7e6 - 100.5 * 24_000) * 10_007) / (60 * 24_000)));
});

test('a count of samples at any usual rate, and an amount of money, convert without loss', (t) => {
  const rate = fc.constantFrom(8000, 11_025, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000, 88_200, 96_000, 192_000);
  const micros = fc.integer({ min: -1e15 + 1, max: 1e15 - 1 });
  const property = fc.property(rate, fc.nat(1e8), micros, (hertz, samples, amount) => {
    t.is(BigInt(secondsToTicks(samples / hertz)) * BigInt(hertz), BigInt(samples) * BigInt(TICKS_PER_SECOND));
    t.is(parseMoney(formatMoney(amount)), amount);
  });
  fc.assert(property, { seed: 1 });
});
