import type { Socket } from 'node:net';
import { loadAddon } from '../engine/addon.js';

/** The kernel's side of a connection. It can be read after the peer has gone, and keeps the socket open until closed. */
interface SendQueue {
  unacknowledgedBytes(): number;
  /** Has the connection end with a reset, and the queue dropped. */
  discardOnClose(): void;
  close(): void;
}

type SendQueueClass = new (descriptor: number) => SendQueue;

let Queue: SendQueueClass | undefined;

/**
 * Tells how much of what was written to a connection has reached the peer's machine. That a write has finished says
 * little, since the kernel's buffers can hold minutes of compressed audio. It errs only towards less.
 */
export class Delivery {
  private readonly queue: SendQueue;
  /** The writes that the peer had not acknowledged when last asked. */
  private readonly marks: { endByte: number; amount: number }[] = [];
  private acknowledged = 0;

  /** The socket must be open. */
  constructor(private readonly socket: Socket) {
    Queue ??= (loadAddon() as { SendQueue: SendQueueClass }).SendQueue;
    this.queue = new Queue((socket as unknown as { _handle: { fd: number } })._handle.fd);
  }

  /** Call when a write has finished and no other has begun. `amount` is the total that has been written with it. */
  mark(amount: number): void {
    this.marks.push({ endByte: this.socket.bytesWritten, amount });
  }

  /** The amount of the last write that the peer has wholly acknowledged. */
  delivered(): number {
    const reachedByte = (this.marks.at(-1)?.endByte ?? 0) - this.queue.unacknowledgedBytes();
    const count = this.marks.findLastIndex(({ endByte }) => endByte <= reachedByte) + 1;
    this.acknowledged = this.marks.splice(0, count).at(-1)?.amount ?? this.acknowledged;
    return this.acknowledged;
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
