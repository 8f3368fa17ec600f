import pMap from 'p-map';
import { LONGEST_CHUNK_SECONDS } from '../audio/chunks.js';
import type { DecodedAudio } from '../audio/decoder.js';
import { lengthOf, type Span, totalLength, within } from '../audio/spans.js';
import { RECOGNITION_RATE } from '../engine/types.js';
import { denoise } from '../speakers/denoise.js';
import { findTurns } from '../speakers/turns.js';
import type { Turn } from '../speakers/types.js';
import { chunksOf } from './chunks.js';
import { hearClip, languageOf, polish, shiftedPassages } from './hear.js';
import { isBrief, mainLanguage } from './languages.js';
import { clipOf, type Listener, speechIn, withAid } from './listener.js';
import { stitch } from './seams.js';
import { labelSpeakers, segmentsOf } from './segments.js';
import type { Feature, Passage, Segment } from './types.js';

/** Enough to keep every thread busy and let the scheduler batch, without copying a long file into its queue. */
const CHUNKS_IN_FLIGHT_PER_THREAD = 2;

/** One voice track: the whole recording, or one party's channel. */
interface Track {
  samples: Float32Array;
  /** Absent while nothing has needed them. */
  speech: Span[] | undefined;
  turns?: Turn[] | undefined;
}

/** Takes a decoded recording through the features that were asked for, and drops each whose model cannot run. */
export class Recording {
  readonly features: Set<Feature>;
  private readonly seconds: number;
  private heardSeconds = 0;
  private plannedSeconds = 0;

  constructor(
    private readonly listener: Listener,
    private readonly audio: DecodedAudio,
    features: readonly Feature[],
    private readonly onProgress?: (fraction: number) => void,
  ) {
    this.features = new Set(features);
    this.seconds = audio.samples.length / RECOGNITION_RATE;
  }

  async transcribe(): Promise<{ segments: Segment[]; language: string }> {
    const tracks = await this.findTracks();
    if (tracks.some(({ speech }) => !speech)) this.features.delete('language_tags');
    const plans = tracks.map((track) => ({ track, chunks: this.chunksOf(track) }));
    this.plannedSeconds = totalLength(plans.flatMap(({ chunks }) => chunks));
    const heard = await Promise.all(plans.map(({ track, chunks }) => this.hearTrack(track, chunks)));
    const tagged = this.features.has('language_tags');
    const stretches = heard.flatMap((passages, index) => segmentsOf(passages, tracks[index]?.turns, tagged));
    const { hint } = this.listener;
    return {
      segments: labelSpeakers(stretches),
      language: (tagged ? hint?.tag : undefined) ?? languageOf(this.listener, heard.flat()),
    };
  }

  private async findTracks(): Promise<Track[]> {
    const { listener, audio, features } = this;
    const { samples, parties } = audio;
    if (features.has('diarize') && parties)
      return Promise.all(parties.map((channel, index) => this.partyOf(channel, index)));
    if (features.has('diarize')) {
      const turns = await withAid(listener, 'embed', async (embedder) =>
        findTurns({ segmenter: await listener.runtime.analyzer('segment'), embedder }, samples, listener.job),
      );
      if (turns) return [{ samples, speech: (await speechIn(listener, samples, turns)) ?? turns, turns }];
      features.delete('diarize');
    }
    const needsSpeech = this.seconds > LONGEST_CHUNK_SECONDS || features.has('language_tags');
    return [{ samples, speech: needsSpeech ? await speechIn(listener, samples) : undefined }];
  }

  private async partyOf(samples: Float32Array, speaker: number): Promise<Track> {
    const speech = await speechIn(this.listener, samples);
    return {
      samples,
      speech,
      turns: (speech ?? [{ start: 0, end: this.seconds }]).map((span) => ({ ...span, speaker })),
    };
  }

  private chunksOf({ speech }: Track): Span[] {
    const { seconds, audio } = this;
    const whole = [{ start: 0, end: seconds }];
    const byUtterance = this.features.has('language_tags');
    if (seconds <= LONGEST_CHUNK_SECONDS && !byUtterance) return whole;
    return chunksOf({ seconds, framePowers: audio.framePowers, speech: speech ?? whole, byUtterance });
  }

  /** Chunks with little speech go last, so that they can lean on the language of the rest. */
  private async hearTrack(track: Track, chunks: Span[]): Promise<Passage[]> {
    const { hint, runtime } = this.listener;
    // Where each segment has its own language, a hint names only the likeliest.
    const listener = this.features.has('language_tags')
      ? { ...this.listener, hint: undefined, expected: hint?.language }
      : this.listener;
    const concurrency = CHUNKS_IN_FLIGHT_PER_THREAD * runtime.engine.parallelism;
    const heard = new Map<Span, Passage[]>();
    const hearAll = (some: Span[], by: Listener) =>
      pMap(some, async (chunk) => heard.set(chunk, await this.hearChunk(by, track, chunk)), { concurrency });

    await hearAll(
      chunks.filter((chunk) => !isBrief(totalLength(within(track.speech ?? [chunk], chunk)))),
      listener,
    );
    const expected = mainLanguage([...heard.values()].flat()) ?? listener.expected;
    await hearAll(
      chunks.filter((chunk) => !heard.has(chunk)),
      { ...listener, expected },
    );

    const parts = chunks.map((chunk) => heard.get(chunk) ?? []);
    const hearSeam = (seam: Span) => this.hearChunk({ ...listener, expected }, track, seam);
    return polish(listener, await stitch(parts, this.seconds, hearSeam), hint?.tag);
  }

  private async hearChunk(listener: Listener, { samples, speech }: Track, chunk: Span): Promise<Passage[]> {
    let clip = clipOf(listener, samples, speech).slice(chunk);
    if (this.features.has('denoise')) {
      const noisy = clip.samples;
      const clean = await withAid(listener, 'denoise', (denoiser) => denoise(denoiser, noisy, listener.job));
      if (clean) clip = clip.withSamples(clean);
      else this.features.delete('denoise');
    }
    const passages = shiftedPassages(await hearClip(listener, clip), chunk.start);
    this.heardSeconds += lengthOf(chunk);
    this.onProgress?.(Math.min(this.heardSeconds / this.plannedSeconds, 1));
    return passages;
  }
}
