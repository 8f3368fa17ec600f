import { setMaxListeners } from 'node:events';
import type { Caller } from '../accounts/caller.js';
import type { Urgency } from '../engine/types.js';
import { ServiceError } from '../errors.js';
import { MEGABYTE } from '../numbers.js';
import type { Bill } from './bill.js';
import { type Call, type Capacity, requireRoomForCall } from './capacity.js';

const MAX_RETRY_SECONDS = 60;
/** Uploads above this size may fill only part of the memory bound, so that they cannot lock out short clips. */
const LARGE_UPLOAD_BYTES = 16 * MEGABYTE;
const LARGE_UPLOAD_FILL = 0.875;
/** A full queue takes a burst whole. In a flood it would serve no more than this one, and make every caller wait. */
const FLOOD_RATION_SECONDS = 5;

/** One request's claim on the service. Closing it stops the request's work and frees its share of the capacity. */
export class Ticket {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private memoryBytes = 0;
  private isStreaming = false;
  private isCall = false;

  constructor(
    readonly caller: Pick<Caller, 'keyId' | 'organisationId'>,
    private readonly capacity: Capacity,
    readonly bill: Bill,
  ) {
    // Every chunk in flight listens.
    setMaxListeners(0, this.signal);
  }

  /** A stream holds its place once, however many pieces of text it is given. */
  holdWork(urgency: Urgency, seconds: number): void {
    this.signal.throwIfAborted();
    if (urgency === 'live' && this.isStreaming) return;
    this.requireRoom(
      urgency,
      this.capacity[urgency].take(this, this.caller.organisationId, seconds, this.termsFor(urgency)),
    );
    this.isStreaming ||= urgency === 'live';
  }

  /** Adds to the share of the engine that a call takes. Only a new call is refused for lack of room. */
  holdLoad(call: Call, load: number, isNewCall: boolean): void {
    this.signal.throwIfAborted();
    const fill = isNewCall ? 1 : Infinity;
    requireRoomForCall(this.capacity[call].take(this, this.caller.organisationId, load, { fill }));
    this.isCall = true;
  }

  /** Refuses as `holdWork` would if none of these queues has room for the work. Holds nothing. */
  expectWork(urgencies: readonly Urgency[], seconds: number): void {
    const [roomiest] = urgencies
      .map((urgency) => ({
        urgency,
        excess: this.capacity[urgency].excess(this, this.caller.organisationId, seconds, this.termsFor(urgency)),
      }))
      .sort((a, b) => a.excess - b.excess);
    if (roomiest) this.requireRoom(roomiest.urgency, roomiest.excess);
  }

  /** For an upload, and for the audio decoded from it. */
  holdMemory(bytes: number): void {
    this.signal.throwIfAborted();
    this.memoryBytes += bytes;
    const fill = this.memoryBytes > LARGE_UPLOAD_BYTES ? LARGE_UPLOAD_FILL : 1;
    if (this.capacity.memory.take(this, this.caller.organisationId, bytes, { fill }) === 0) return;
    throw new ServiceError('service_unavailable', 'Too much audio is in progress. Try again shortly.', {
      retryAfterSeconds: 2,
    });
  }

  /** With a `refusal`, the request fails with that. */
  close(refusal?: ServiceError): void {
    for (const budget of Object.values(this.capacity)) budget.release(this);
    this.controller.abort(refusal);
  }

  private requireRoom(urgency: Urgency, excessSeconds: number): void {
    if (excessSeconds === 0) return;
    this.capacity[urgency].floods.noteRefusal(this.caller.organisationId);
    throw new ServiceError('service_unavailable', `The queue for ${urgency} work is full. Try again shortly.`, {
      retryAfterSeconds: Math.min(Math.ceil(excessSeconds), MAX_RETRY_SECONDS),
    });
  }

  /**
   * Streams run first. If each that ended made room for another, the short requests that were admitted would wait for
   * as long as the flood lasted. So the two share their room. Calls have a bound of their own.
   */
  private termsFor(urgency: Urgency) {
    if (urgency === 'bulk' || this.isCall) return {};
    const rival = this.capacity[urgency === 'live' ? 'short' : 'live'];
    const isFlood = this.capacity[urgency].floods.comesFrom(this.caller.organisationId);
    return { rival, ration: isFlood ? FLOOD_RATION_SECONDS : Infinity };
  }
}
