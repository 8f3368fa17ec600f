import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Ticket } from '../admission/ticket.js';
import { encodeFile, type OutputFormat } from '../audio/encoder.js';
import { SYNTHESIS_RATE } from '../engine/types.js';
import type { Speech } from '../speech/speak.js';
import type { Context, Services } from './context.js';
import { Delivery } from './delivery.js';
import { reportLimits } from './limit-headers.js';
import { limitIdleReading } from './replies.js';

/** A stream counts as complete when no more than this is still on its way. A codec's own delay adds under a second. */
const IN_TRANSIT_SAMPLES = 4 * SYNTHESIS_RATE;
/** Delivery is known write by write, so this is how finely a hang-up is billed. */
const WRITE_SAMPLES = SYNTHESIS_RATE / 2;
const POLL_MS = 25;

/** Makes the whole file, charges for it, hands it to History, and sets it as the body. Gives its length in seconds. */
export async function sendSpeechFile(
  ctx: Context,
  ticket: Ticket,
  { archive, runtime }: Services,
  speech: Speech,
  format: OutputFormat,
): Promise<number> {
  const { signal, caller, bill } = ticket;
  const { bytes, seconds } = await encodeFile(speech, format, { signal });
  signal.throwIfAborted();
  await bill.settle(seconds);
  const { text, model, voice } = speech;
  const { keyId, organisationId } = caller;
  archive.add({
    requestId: ctx.state.requestId,
    keyId,
    organisationId,
    text,
    model,
    voice,
    format,
    seconds,
    audio: bytes,
  });
  limitIdleReading(ctx, seconds, runtime.settings);
  ctx.body = bytes;
  return seconds;
}

/** Resolves once the kernel has all the bytes. */
function write(response: ServerResponse, bytes: Buffer, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const abort = () => {
      reject(signal.reason as Error);
    };
    signal.addEventListener('abort', abort);
    response.write(bytes, (error) => {
      // A write that failed, or that the socket's end overtook, is left to the abort that follows.
      if (error || response.req.socket.destroyed) return;
      signal.removeEventListener('abort', abort);
      resolve();
    });
  });
}

/** The reader may take as long as it takes to play the audio, and `stallSeconds` more. */
async function awaitArrival(delivery: Delivery, samples: number, ticket: Ticket, stallSeconds: number): Promise<void> {
  const deadline = performance.now() + (samples / SYNTHESIS_RATE + stallSeconds) * 1000;
  while (samples - delivery.delivered() > IN_TRANSIT_SAMPLES) {
    if (performance.now() > deadline) ticket.close();
    await sleep(POLL_MS, undefined, { signal: ticket.signal });
  }
}

/**
 * Sends speech at the pace that the client reads it, and charges for what reached the client. The reply ends only
 * after the charge is durable. A failure or an abort after the first byte resets the connection.
 */
export async function sendSpeechStream(
  ctx: Context,
  ticket: Ticket,
  { runtime }: Services,
  speech: Speech,
  encode: (audio: AsyncIterable<Float32Array>) => AsyncIterable<Buffer>,
): Promise<void> {
  const { signal, bill } = ticket;
  let samples = 0;
  async function* counted() {
    for await (const chunk of speech) {
      for (let start = 0; start < chunk.length; start += WRITE_SAMPLES) {
        const piece = chunk.subarray(start, start + WRITE_SAMPLES);
        samples += piece.length;
        yield piece;
      }
    }
  }

  if (ctx.socket.destroyed) ticket.close();
  signal.throwIfAborted();
  ctx.status = 200;
  // Asks nginx and its kin to pass each chunk on as it comes.
  ctx.set('X-Accel-Buffering', 'no');
  reportLimits(ctx);
  const delivery = new Delivery(ctx.socket);
  try {
    for await (const bytes of encode(counted())) {
      await write(ctx.res, bytes, signal);
      delivery.mark(samples);
    }
    await awaitArrival(delivery, samples, ticket, runtime.settings.stallSeconds);
  } catch (error) {
    if (ctx.headerSent) await bill.settle(delivery.cut() / SYNTHESIS_RATE);
    throw error;
  } finally {
    delivery.close();
  }
  await bill.settle(samples / SYNTHESIS_RATE);
  ctx.respond = false;
  ctx.res.end();
}
