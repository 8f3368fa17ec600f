import { measurements } from '../measurements.js';
import { AudioReader } from './audio-reader.js';
import type { JobHandlers } from './jobs.js';
import type { NativeEngine, NativeGuidance, NativeJobOptions } from './native.js';
import type { Replicas } from './replicas.js';
import type { Analyzer, Guidance, Hearing, JobOptions, Recognizer, Synthesizer, Unloadable } from './types.js';

const PLAIN = { pitchLevel: 1, pitchRange: 1, pace: 1, formants: 1, gains: [] };

function toNative({ owner = '', urgency = 'short', bufferedSeconds = 0 }: JobOptions): NativeJobOptions {
  return { owner, urgency, bufferedSeconds };
}

function toNativeGuidance(guidance: Guidance): NativeGuidance {
  const { languageOdds = {}, languageOnly = false, translate = false, prompt = '', script = '', terms = [] } = guidance;
  return { languageOdds: Object.entries(languageOdds), languageOnly, translate, prompt, script, terms };
}

const handlersOf = ({ model: { family } }: Replicas, options: JobOptions): JobHandlers => ({
  signal: options.signal,
  patient: options.urgency === 'bulk',
  onEnd: (times) => measurements.emit('job', { family, urgency: toNative(options).urgency }, times),
});

const audioModel = (replicas: Replicas) => ({
  maxSeconds: replicas.model.largestSize,
  estimateSeconds: (audioSeconds: number) => replicas.estimateSeconds(audioSeconds),
});

export function asRecognizer(replicas: Replicas): Recognizer {
  return {
    ...audioModel(replicas),
    recognize(samples, options = {}) {
      const submit = (native: NativeEngine, id: number, handle: number): void => {
        native.recognize(id, handle, samples, toNative(options), toNativeGuidance(options));
      };
      return replicas.start<Hearing>(submit, handlersOf(replicas, options)).result;
    },
  };
}

export function asAnalyzer(replicas: Replicas): Analyzer {
  return {
    ...audioModel(replicas),
    analyze(samples, options = {}) {
      const submit = (native: NativeEngine, id: number, handle: number): void => {
        native.analyze(id, handle, samples, toNative(options));
      };
      return replicas.start<Float32Array>(submit, handlersOf(replicas, options)).result;
    },
  };
}

export function asSynthesizer(replicas: Replicas): Synthesizer & Unloadable {
  const { vocabulary, largestSize } = replicas.model;
  const ids = new Map(vocabulary.flatMap((symbol, id) => (symbol ? [[symbol, id]] : [])));
  const idOf = (symbol: string): number => {
    const id = ids.get(symbol);
    if (id === undefined) throw new RangeError('the phonemes hold a symbol that the model does not know');
    return id;
  };
  return {
    maxPhonemes: largestSize,
    symbols: new Set(ids.keys()),
    estimateSeconds: (phonemes) => replicas.estimateSeconds(phonemes),
    unload() {
      replicas.unload();
    },

    synthesize({ phonemes, voice, speed }, options = {}) {
      const submit = (native: NativeEngine, id: number, handle: number): void => {
        const blended = typeof voice === 'string' ? voice : { ...PLAIN, ...voice };
        const utterance = { phonemes: Int32Array.from(phonemes, idOf), voice: blended, speed };
        native.synthesize(id, handle, utterance, toNative(options));
      };
      const start = (handlers: JobHandlers) =>
        replicas.start(submit, { ...handlersOf(replicas, options), ...handlers });
      return new AudioReader(start, options.signal);
    },
  };
}
