import { once } from 'node:events';
import type { Ticket } from '../admission/ticket.js';
import type { Manifest } from '../models/manifest.js';
import type { Connection } from '../server/connection.js';
import { listeningLoad } from './load.js';

const INSTALMENT_SECONDS = 5;

/** A ticket that stays open while a socket listens, and is charged in instalments for the audio received. */
export class Meter {
  private unsettledSeconds = 0;
  private utterances = 0;
  private request = Promise.resolve();

  private constructor(
    readonly ticket: Ticket,
    private readonly recount: () => Promise<void>,
  ) {}

  /** Resolves once the request is admitted and has funds for an instalment. */
  static open<Message>(connection: Connection<Message>, model: Manifest, requestId?: string): Promise<Meter> {
    return new Promise((resolve, reject) => {
      const listen = async (ticket: Ticket) => {
        const closed = once(ticket.signal, 'abort');
        await ticket.bill.open(model);
        const load = await listeningLoad(connection.services.runtime, model, connection.caller);
        ticket.holdLoad('listening', load, !connection.isEstablished);
        await ticket.bill.reserve(INSTALMENT_SECONDS);
        connection.isEstablished = true;
        const meter = new Meter(ticket, () => connection.recount(model));
        meter.request = request;
        resolve(meter);
        await closed;
        await meter.charge();
      };
      const request = connection.admit('stt', listen, requestId);
      request.catch(reject);
    });
  }

  /** Rejects when funds or limits allow no more audio. */
  async add(seconds: number): Promise<void> {
    this.ticket.signal.throwIfAborted();
    this.unsettledSeconds += seconds;
    if (this.unsettledSeconds >= INSTALMENT_SECONDS) await this.settle();
  }

  async settle(): Promise<void> {
    if (this.unsettledSeconds === 0) return;
    await this.charge();
    // A reservation made after the ticket's end would never be released.
    if (!this.ticket.signal.aborted) await this.ticket.bill.reserve(INSTALMENT_SECONDS);
  }

  /** Each utterance is a request to the key's limits. The first is the one that opened the meter. */
  async countUtterance(): Promise<void> {
    if (this.utterances++ > 0) await this.recount();
  }

  /** Resolves once the last charge is durable. */
  close(): Promise<void> {
    this.ticket.close();
    return this.request;
  }

  private charge(): Promise<void> {
    const seconds = this.unsettledSeconds;
    this.unsettledSeconds = 0;
    return this.ticket.bill.settle(seconds, { isDelivered: true });
  }
}
