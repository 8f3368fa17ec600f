import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

const MICROS_PER_MINUTE = 7_000_001n;
const START_MICROS = 100_000_000_000n;
const RATE = 24_000;
const PAUSE_MS = 40;

/** Every sample is paid for from the balance. */
export const BILLING = {
  SYRINX_PRICES: `kokoro-82m-v1=${Number(MICROS_PER_MINUTE) / 1e6}`,
  SYRINX_TTS_ALLOWANCE_MINUTES: '0',
  SYRINX_MIN_FREE_DISK_GB: '0',
};

/** 0.4 s of silence, which is billed and stored like speech but takes no work, so that faults land within charges. */
export const SILENT = { text: '…', output_format: 'pcm' };

/** Gives the seconds until `condition` holds, and throws if that takes longer than `seconds`. */
export async function within(seconds, what, condition) {
  const start = performance.now();
  while (!(await condition())) {
    assert.ok(performance.now() - start < seconds * 1000, `not within ${seconds} s: ${what}`);
    await sleep(100);
  }
  return (performance.now() - start) / 1000;
}

/** One key's requests, and what its caller saw of each. */
export class Traffic {
  /** `outcome` is complete, broken (after its headers), lost (with no word from a replica) or an error's code. */
  replies = [];

  static async open(owner, limits, billing = 'prepaid') {
    const all = { requests_per_minute: 1e6, discovery_per_minute: 1e6, ...limits };
    const customer = await owner.newCustomer({ balance: String(START_MICROS / 1_000_000n), limits: all, billing });
    return Object.assign(new Traffic(), { owner, customer });
  }

  /** `onAudio` is called with the replica's address when the first audio comes. */
  async send(fields = SILENT, onAudio) {
    const reply = { outcome: 'lost', isStream: Boolean(fields.stream), samples: 0, startMs: performance.now() };
    try {
      const response = await this.customer.speech.tts(fields);
      const { headers } = response;
      Object.assign(reply, { id: headers.get('x-request-id'), replica: headers.get('x-replica') });
      if (response.ok) {
        reply.outcome = 'broken';
        for await (const { length } of response.body) {
          if (reply.samples === 0) onAudio?.(reply.replica);
          reply.samples += length / 2;
        }
        reply.outcome = 'complete';
      } else {
        const { code, message } = (await response.json()).error;
        Object.assign(reply, { outcome: code, message });
      }
    } catch {
      // The outcome says how far it came.
    }
    reply.endMs = performance.now();
    this.replies.push(reply);
    return reply;
  }

  /** Keeps callers busy, half of them with streams, until `work` ends. */
  async during(callers, work) {
    let isBusy = true;
    const call = async (_, index) => {
      for (; isBusy; await sleep(PAUSE_MS)) await this.send({ ...SILENT, stream: index % 2 === 1 });
    };
    const calling = Promise.all(Array.from({ length: callers }, call));
    try {
      return await work();
    } finally {
      isBusy = false;
      await calling;
    }
  }

  /** The seconds until `count` replies in a row have been complete. It is counted to the first of them. */
  async recovery(seconds, count = 20) {
    const [startMs, seen] = [performance.now(), this.replies.length];
    const latest = () => this.replies.slice(seen).slice(-count);
    await within(seconds, 'recovery', () => latest().filter(({ outcome }) => outcome === 'complete').length === count);
    const firstGood = this.replies.findLastIndex(({ outcome }) => outcome !== 'complete') + 1;
    return Math.max(0, (this.replies[firstGood].endMs - startMs) / 1000);
  }

  get outcomes() {
    const counts = {};
    for (const { outcome } of this.replies) counts[outcome] = (counts[outcome] ?? 0) + 1;
    return counts;
  }

  /** Throws if a caller saw anything but complete replies and these outcomes. */
  allowOnly(...outcomes) {
    const strays = this.replies.filter(({ outcome }) => outcome !== 'complete' && !outcomes.includes(outcome));
    assert.deepEqual(strays.slice(0, 3), []);
  }

  get messages() {
    return [...new Set(this.replies.map(({ message }) => message).filter(Boolean))].join(' | ');
  }

  /**
   * Throws unless the ledger has one exact charge for each complete reply and none for a refusal, and the balance
   * follows to the millionth. Where no replica `wasKilled`, it must also have one for each stream that broke after its
   * audio, and no other.
   */
  async checkBooks({ wasKilled = false } = {}) {
    const owed = this.replies.filter(({ outcome, samples }) => outcome === 'complete' || (!wasKilled && samples > 0));
    let charges, charged, refunds;
    await within(10, 'all that was delivered is charged, and nothing that was refused', async () => {
      const entries = await this.owner.chargesOf(this.customer);
      refunds = entries.map(({ reference }) => /^(.*)\.refund$/.exec(reference)?.[1]).filter(Boolean);
      charges = entries.filter(({ reference }) => !refunds.includes(reference.split('.')[0]));
      charged = new Map(charges.map(({ reference, audio_seconds }) => [reference, Math.round(audio_seconds * RATE)]));
      return (
        owed.every(({ id }) => charged.has(id)) && !this.replies.some(({ id, message }) => message && charged.has(id))
      );
    });
    assert.equal(charged.size, charges.length, 'a request was charged twice');
    for (const { id, samples } of owed) assert.equal(charged.get(id), samples, id);
    const unanswered = charges.length - owed.length;
    assert.ok(unanswered <= (wasKilled ? (this.outcomes.lost ?? 0) + (this.outcomes.broken ?? 0) : 0));

    const samples = BigInt([...charged.values()].reduce((sum, count) => sum + count, 0));
    const { balance } = await this.customer.call('GET /v1/account');
    assert.equal(BigInt(balance.replace('.', '')), START_MICROS - (samples * MICROS_PER_MINUTE) / BigInt(RATE * 60));
    const rare = Object.entries({ refunds: refunds.length, charged_unanswered: unanswered }).filter(
      ([, count]) => count,
    );
    return { ...this.outcomes, charges: charges.length, ...Object.fromEntries(rare) };
  }
}
