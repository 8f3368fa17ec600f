import { AudioReader } from './audio-reader.js';
import type { Jobs } from './jobs.js';
import type { NativeJobOptions, NativeModel, NativeToken } from './native.js';
import type { JobOptions, Recognizer, Synthesizer } from './types.js';

const PLAIN = { pitchLevel: 1, pitchRange: 1, pace: 1, gains: [] };

function toNative({ owner = '', urgency = 'short', bufferedSeconds = 0 }: JobOptions): NativeJobOptions {
  return { owner, urgency, bufferedSeconds };
}

export function asRecognizer(jobs: Jobs, { handle, vocabulary, largestSize }: NativeModel): Recognizer {
  return {
    maxSeconds: largestSize,
    estimateSeconds: (audioSeconds) => jobs.native.estimate(handle, audioSeconds),

    async recognize(samples, options = {}) {
      const submit = (id: number): void => {
        jobs.native.recognize(id, handle, samples, toNative(options));
      };
      const tokens = await jobs.start<NativeToken[]>(submit, { signal: options.signal }).result;
      return tokens.map(({ id, ...rest }) => ({ text: vocabulary[id] ?? '', ...rest })).filter(({ text }) => text);
    },
  };
}

export function asSynthesizer(jobs: Jobs, { handle, vocabulary, largestSize }: NativeModel): Synthesizer {
  const ids = new Map(vocabulary.flatMap((symbol, id) => (symbol ? [[symbol, id]] : [])));
  const idOf = (symbol: string): number => {
    const id = ids.get(symbol);
    if (id === undefined) throw new RangeError('the phonemes hold a symbol that the model does not know');
    return id;
  };
  return {
    maxPhonemes: largestSize,
    symbols: new Set(ids.keys()),
    estimateSeconds: (phonemes) => jobs.native.estimate(handle, phonemes),

    synthesize({ phonemes, voice, speed }, options = {}) {
      const { signal } = options;
      const submit = (id: number): void => {
        jobs.native.synthesize(
          id,
          handle,
          {
            phonemes: Int32Array.from(phonemes, idOf),
            voice: typeof voice === 'string' ? voice : { ...PLAIN, ...voice },
            speed,
          },
          toNative(options),
        );
      };
      return new AudioReader((handlers) => jobs.start(submit, handlers), signal);
    },
  };
}
