import { measurements } from '../measurements.js';
import { AudioReader } from './audio-reader.js';
import type { JobHandlers, Jobs } from './jobs.js';
import type { NativeGuidance, NativeJobOptions, NativeModel } from './native.js';
import type { Analyzer, Guidance, Hearing, JobOptions, Recognizer, Synthesizer } from './types.js';

const PLAIN = { pitchLevel: 1, pitchRange: 1, pace: 1, formants: 1, gains: [] };

function toNative({ owner = '', urgency = 'short', bufferedSeconds = 0 }: JobOptions): NativeJobOptions {
  return { owner, urgency, bufferedSeconds };
}

function toNativeGuidance(guidance: Guidance): NativeGuidance {
  const { languageOdds = {}, languageOnly = false, translate = false, prompt = '', script = '', terms = [] } = guidance;
  return { languageOdds: Object.entries(languageOdds), languageOnly, translate, prompt, script, terms };
}

const handlersOf = ({ family }: NativeModel, options: JobOptions): JobHandlers => ({
  signal: options.signal,
  onEnd: (times) => measurements.emit('job', { family, urgency: toNative(options).urgency }, times),
});

const audioModel = (jobs: Jobs, { handle, largestSize }: NativeModel) => ({
  maxSeconds: largestSize,
  estimateSeconds: (audioSeconds: number) => jobs.native.estimate(handle, audioSeconds),
});

export function asRecognizer(jobs: Jobs, model: NativeModel): Recognizer {
  return {
    ...audioModel(jobs, model),
    recognize(samples, options = {}) {
      const submit = (id: number): void => {
        jobs.native.recognize(id, model.handle, samples, toNative(options), toNativeGuidance(options));
      };
      return jobs.start<Hearing>(submit, handlersOf(model, options)).result;
    },
  };
}

export function asAnalyzer(jobs: Jobs, model: NativeModel): Analyzer {
  return {
    ...audioModel(jobs, model),
    analyze(samples, options = {}) {
      const submit = (id: number): void => {
        jobs.native.analyze(id, model.handle, samples, toNative(options));
      };
      return jobs.start<Float32Array>(submit, handlersOf(model, options)).result;
    },
  };
}

export function asSynthesizer(jobs: Jobs, model: NativeModel): Synthesizer {
  const { handle, vocabulary, largestSize } = model;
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
      return new AudioReader((handlers) => jobs.start(submit, { ...handlersOf(model, options), ...handlers }), signal);
    },
  };
}
