import type { Caller } from '../accounts/caller.js';
import type { Arrival } from '../admission/admission.js';
import { bytesPerSecond } from '../audio/pcm.js';
import { ServiceError } from '../errors.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Services } from '../server/context.js';
import { wishesOf } from '../transcription/listener.js';
import type { ListeningOptions } from './live-transcription.js';
import { listeningLoad } from './load.js';

export type ListeningRequest = Omit<ListeningOptions, 'model'> & { model?: string };

/** For a client that says itself where an utterance ends. Speech before a long pause is still transcribed ahead. */
export const UNTIL_COMMIT = { silenceSeconds: 1.5, endsAtPause: false };

const SHORTEST_SILENCE_SECONDS = 0.2;
const LONGEST_SILENCE_SECONDS = 20;

/** Checks what a client asks of live transcription, and loads the model. */
export async function listeningOptions(runtime: Runtime, request: ListeningRequest): Promise<ListeningOptions> {
  const { format, silenceSeconds } = request;
  const model = runtime.catalogue.choose('stt', request.model);
  const language = wishesOf(runtime, model, request).hint?.tag;
  bytesPerSecond(format);
  if (!(silenceSeconds >= 0 && silenceSeconds <= LONGEST_SILENCE_SECONDS)) {
    const range = `from 0 to ${LONGEST_SILENCE_SECONDS} s`;
    throw new ServiceError(
      'validation_error',
      `The silence that ends speech must be ${range}, but is ${silenceSeconds} s.`,
    );
  }
  await runtime.recognizer(model);
  // Gaps inside words are nearly as long as the shortest.
  return { ...request, model, language, silenceSeconds: Math.max(silenceSeconds, SHORTEST_SILENCE_SECONDS) };
}

/** The same for a socket that is about to open, which is refused if there is no room or no money for it. */
export async function expectListening(
  { services, arrival, caller }: { services: Services; arrival: Arrival; caller: Caller },
  request: ListeningRequest,
): Promise<ListeningOptions> {
  const options = await listeningOptions(services.runtime, request);
  const load = await listeningLoad(services.runtime, options.model, caller);
  await services.admission.expectListener(arrival, caller, options.model, load);
  return options;
}
