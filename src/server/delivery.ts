import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadAddon } from '../engine/addon.js';
import { SYNTHESIS_RATE } from '../engine/types.js';

/** The kernel's side of a connection. It can be read after the peer has gone, and keeps the socket open until closed. */
interface SendQueue {
  unacknowledgedBytes(): number;
  /** Has the connection end with a reset, and the queue dropped. */
  discardOnClose(): void;
  close(): void;
}

type SendQueueClass = new (descriptor: number) => SendQueue;

let Queue: SendQueueClass | undefined;

/** A stream counts as complete when no more than this is still on its way. A codec's own delay adds under a second. */
const IN_TRANSIT_SAMPLES = 4 * SYNTHESIS_RATE;
/** Delivery is known write by write, so this is how finely a hang-up is billed. */
const WRITE_SAMPLES = SYNTHESIS_RATE / 2;
const POLL_MS = 25;

/** Cuts audio into the pieces that are written one at a time. */
export async function* inWrites(audio: AsyncIterable<Float32Array>): AsyncGenerator<Float32Array> {
  for await (const chunk of audio) {
    for (let start = 0; start < chunk.length; start += WRITE_SAMPLES)
      yield chunk.subarray(start, start + WRITE_SAMPLES);
  }
}

/**
 * Tells how much of what was written to a connection has reached the peer's machine. That a write has finished says
 * little, since the kernel's buffers can hold minutes of compressed audio. It errs only towards less.
 */
export class Delivery {
  private readonly queue: SendQueue;
  /** The writes that the peer had not acknowledged when last asked. */
  private readonly marks: { endByte: number; amount: number }[] = [];
  private acknowledged = 0;

  /**
   * The socket must be open. Where others write to it too, `sharedBytes` gives the end of its last finished write, since
   * their bytes wait in the same queue.
   */
  constructor(
    private readonly socket: Socket,
    private readonly sharedBytes?: () => number,
  ) {
    Queue ??= (loadAddon() as { SendQueue: SendQueueClass }).SendQueue;
    this.queue = new Queue((socket as unknown as { _handle: { fd: number } })._handle.fd);
  }

  /** Call when a write has finished and no other has begun. `amount` is all the samples written so far. */
  mark(amount: number): void {
    this.marks.push({ endByte: this.sharedBytes?.() ?? this.socket.bytesWritten, amount });
  }

  /** The amount of the last write that the peer has wholly acknowledged. */
  delivered(): number {
    const writtenBytes = this.sharedBytes?.() ?? this.marks.at(-1)?.endByte ?? 0;
    const reachedByte = writtenBytes - this.queue.unacknowledgedBytes();
    const count = this.marks.findLastIndex(({ endByte }) => endByte <= reachedByte) + 1;
    this.acknowledged = this.marks.splice(0, count).at(-1)?.amount ?? this.acknowledged;
    return this.acknowledged;
  }

  /**
   * Waits until nearly all of `samples` have arrived. A reader that takes `stallSeconds` longer than it would to play
   * them loses its connection, which must abort `signal`.
   */
  async arrival(samples: number, stallSeconds: number, signal: AbortSignal): Promise<void> {
    const deadline = performance.now() + (samples / SYNTHESIS_RATE + stallSeconds) * 1000;
    while (samples - this.delivered() > IN_TRANSIT_SAMPLES) {
      if (performance.now() > deadline) this.socket.destroy();
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  /** Ends the connection so that nothing more arrives, and gives what did. */
  cut(): number {
    try {
      this.queue.discardOnClose();
      return this.delivered();
    } finally {
      this.socket.destroy();
      this.close();
    }
  }

  close(): void {
    this.queue.close();
  }
}
