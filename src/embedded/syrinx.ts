import { Readable } from 'node:stream';
import type { Ticket } from '../admission/ticket.js';
import { encodeFile, encodeStream } from '../audio/encoder.js';
import { ServiceError } from '../errors.js';
import type { Runtime } from '../runtime/runtime.js';
import { outputFormat } from '../speech/output-format.js';
import { speak } from '../speech/speak.js';
import { loadDetectorOf, transcribe } from '../transcription/transcribe.js';
import { FEATURES } from '../transcription/types.js';
import { checkModel, checkSpeech, checkTranscription } from './arguments.js';
import { Calls } from './calls.js';
import { LOCAL_CALLER } from './local.js';
import type { SpeakOptions, Syrinx } from './types.js';

const stalledError = () =>
  new ServiceError('service_unavailable', 'The stream was given up: nothing read it for SYRINX_STALL_SECONDS.');

/** The package's interface over a runtime, which it closes in the end. */
export function syrinxOn(runtime: Runtime): Syrinx {
  const { catalogue } = runtime;
  const calls = new Calls(runtime);

  async function beginSpeech(ticket: Ticket, text: string, options: SpeakOptions, live: boolean) {
    const { model, language, speed, pronunciations } = options;
    const format = outputFormat(options.format ?? 'wav');
    const voice = options.voice ?? catalogue.choose('tts', model).voices[0]?.id ?? '';
    const speech = await speak(runtime, ticket, { text, voice, model, language, speed, pronunciations, live });
    return { speech, format };
  }

  return {
    async speak(text, options = {}) {
      checkSpeech(text, options);
      return calls.run(options.signal, async (ticket) => {
        const { speech, format } = await beginSpeech(ticket, text, options, false);
        const { bytes, seconds } = await encodeFile(speech, format, { signal: ticket.signal });
        return { audio: bytes, seconds, words: speech.words };
      });
    },

    async speakStream(text, options = {}) {
      checkSpeech(text, options);
      return calls.begin(options.signal, async ({ ticket, explain }) => {
        const { speech, format } = await beginSpeech(ticket, text, options, true);
        async function* chunks() {
          try {
            yield* encodeStream(speech, format, { signal: ticket.signal });
          } catch (cause) {
            throw explain(ticket.signal.aborted ? stalledError() : cause);
          }
        }
        const stream = Readable.from(chunks(), { objectMode: false }).on('close', () => {
          ticket.close();
        });
        return Object.assign(stream, { words: speech.words });
      });
    },

    async transcribe(file, options = {}) {
      checkTranscription(file, options);
      return calls.run(options.signal, (ticket) => {
        const { model, language, prompt, vocabulary, translate, onProgress } = options;
        const features = FEATURES.filter((name) => options[name === 'language_tags' ? 'languageTags' : name]);
        const request = { file, model, language, prompt, vocabulary, translate, features, onProgress };
        return transcribe(runtime, ticket, request);
      });
    },

    voices: () => calls.run(undefined, () => runtime.voices.list(LOCAL_CALLER.organisationId)),

    load: (id) =>
      calls.run(undefined, async () => {
        checkModel(id);
        const model = id === 'tts' || id === 'stt' ? catalogue.choose(id) : catalogue.find(id);
        await Promise.all([runtime.load(model, runtime.options), loadDetectorOf(model)]);
      }),

    async close() {
      calls.close();
      await runtime.close();
    },
  };
}
