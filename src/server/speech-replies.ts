import type { ServerResponse } from 'node:http';
import type { Ticket } from '../admission/ticket.js';
import { encodeFile, type OutputFormat, type Sound } from '../audio/encoder.js';
import { SYNTHESIS_RATE } from '../engine/types.js';
import type { Speech } from '../speech/speak.js';
import type { Context, Services } from './context.js';
import { Delivery, inWrites } from './delivery.js';
import { reportLimits } from './limit-headers.js';
import { limitIdleReading } from './replies.js';

export type EncodedFile = Awaited<ReturnType<typeof encodeFile>>;

export function keepInHistory(
  ctx: Context,
  { caller: { keyId, organisationId } }: Ticket,
  { archive }: Services,
  { text, model, voice }: Speech,
  format: OutputFormat,
  { bytes: audio, seconds }: EncodedFile,
): void {
  archive.add({ requestId: ctx.state.requestId, keyId, organisationId, text, model, voice, format, seconds, audio });
}

/** Makes the whole file, charges for it, hands it to History, and sets it as the body. Gives its length in seconds. */
export async function sendSpeechFile(
  ctx: Context,
  ticket: Ticket,
  services: Services,
  speech: Speech,
  format: OutputFormat,
  sound: Sound = {},
  isKept = true,
): Promise<number> {
  const { signal, bill } = ticket;
  const { bytes, seconds } = await encodeFile(speech, format, { ...sound, signal });
  signal.throwIfAborted();
  await bill.settle(seconds);
  if (isKept) keepInHistory(ctx, ticket, services, speech, format, { bytes, seconds });
  limitIdleReading(ctx, seconds, services.runtime.settings);
  ctx.body = bytes;
  return seconds;
}

/** Resolves once the kernel has all the bytes. */
function write(response: ServerResponse, bytes: Buffer | string, signal: AbortSignal): Promise<void> {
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

/**
 * Sends speech at the pace that the client reads it, and charges for what reached the client. The reply ends, with
 * `closing`, only after the charge is durable. A failure or an abort after the first byte resets the connection.
 */
export async function sendSpeechStream(
  ctx: Context,
  ticket: Ticket,
  { runtime }: Services,
  speech: Speech,
  encode: (audio: AsyncIterable<Float32Array>) => AsyncIterable<Buffer | string>,
  closing = '',
): Promise<void> {
  const { signal, bill } = ticket;
  let samples = 0;
  async function* counted() {
    for await (const piece of inWrites(speech)) {
      samples += piece.length;
      yield piece;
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
    await delivery.arrival(samples, runtime.settings.stallSeconds, signal);
  } catch (error) {
    if (ctx.headerSent) await bill.settle(delivery.cut() / SYNTHESIS_RATE, { isDelivered: true });
    throw error;
  } finally {
    delivery.close();
  }
  await bill.settle(samples / SYNTHESIS_RATE, { isDelivered: true });
  await bill.close();
  ctx.respond = false;
  ctx.res.end(closing);
}
