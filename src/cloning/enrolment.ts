import { bridge, samplesOf, totalLength } from '../audio/spans.js';
import { type Analyzer, type Blend, type Engine, type JobOptions } from '../engine/index.js';
import { RECOGNITION_RATE } from '../engine/types.js';
import type { Runtime } from '../runtime/runtime.js';
import { findSpeech } from '../speakers/speech.js';
import { findTurns } from '../speakers/turns.js';
import type { SpeakerModels } from '../speakers/types.js';
import { kokoroOf } from '../voices/kokoro.js';
import { joinSamples, listen, type Studio } from './audition.js';
import { MIN_RECORDING_SECONDS, MIN_SPEECH_SECONDS, UnfitRecording } from './failures.js';
import { fitLikeness } from './likeness.js';

interface EnrolOptions {
  language: string;
  job: JobOptions;
  onProgress?: ((fraction: number) => void) | undefined;
}

/** Less than this is a cough, or an error of the segmenter. */
const LEAST_SOUND_SECONDS = 0.3;
/** Some of a pause is kept, since it shows what is noise. */
const LONGEST_PAUSE_SECONDS = 0.6;
/** A second speaker with less than either is more likely a change in the first one's voice. */
const OTHER_SPEAKER = { seconds: 1.5, share: 0.1 };
const MOST_AUDITIONS_AT_ONCE = 8;

const WITHOUT_EMBEDDER =
  'The speaker model was not available, so this voice has only the pitch, pace and tone of the recording, which was not ' +
  'checked for other speakers. Run "syrinx models pull" on the server, and enrol the recording again.';

const instruments = new WeakMap<Engine, Promise<[Analyzer, Analyzer]>>();

export async function openStudio(runtime: Runtime, job: JobOptions): Promise<Studio> {
  const { engine, catalogue } = runtime;
  const load = (family: string) => engine.loadAnalyzer(family, { directory: '', cacheDirectory: '' });
  const loading = instruments.get(engine) ?? Promise.all([load('acoustics'), load('downsampler')]);
  instruments.set(engine, loading);
  const [meter, downsampler] = await loading;
  const embedder = await runtime.analyzer('embed').catch((fault: unknown) => {
    runtime.options.onFault?.(fault);
    return undefined;
  });
  return { synthesizer: await runtime.synthesizer(kokoroOf(catalogue)), meter, downsampler, embedder, job };
}

async function requireOneSpeaker(models: SpeakerModels, samples: Float32Array, job: JobOptions): Promise<void> {
  const turns = await findTurns(models, samples, job);
  const longest = Math.max(
    ...turns.map(({ speaker }) => totalLength(turns.filter((turn) => turn.speaker === speaker))),
  );
  const others = totalLength(turns) - longest;
  if (others >= Math.max(OTHER_SPEAKER.seconds, OTHER_SPEAKER.share * totalLength(turns))) {
    throw new UnfitRecording('several_speakers');
  }
}

/** Makes a voice from a recording, or rejects with UnfitRecording. */
export async function enrol(
  runtime: Runtime,
  samples: Float32Array,
  { language, job, onProgress }: EnrolOptions,
): Promise<{ blend: Blend; warning: string | null }> {
  const segmenter = await runtime.analyzer('segment');
  const spans = await findSpeech(segmenter, samples, job);
  if (totalLength(spans) < LEAST_SOUND_SECONDS) throw new UnfitRecording('no_speech');
  if (samples.length < MIN_RECORDING_SECONDS * RECOGNITION_RATE || totalLength(spans) < MIN_SPEECH_SECONDS) {
    throw new UnfitRecording('too_short');
  }
  const studio = await openStudio(runtime, job);
  const { embedder } = studio;
  if (embedder) await requireOneSpeaker({ segmenter, embedder }, samples, job);

  const speech = joinSamples(bridge(spans, LONGEST_PAUSE_SECONDS).map((span) => samplesOf(samples, span)));
  const speaker = await listen(studio, speech);
  if (speaker.voicedSeconds < LEAST_SOUND_SECONDS) throw new UnfitRecording('no_speech');
  const { voices } = kokoroOf(runtime.catalogue);
  const concurrency = Math.min(runtime.engine.parallelism, MOST_AUDITIONS_AT_ONCE);
  const blend = await fitLikeness({ studio, voices, language, speaker, concurrency, onProgress });
  return { blend, warning: embedder ? null : WITHOUT_EMBEDDER };
}
