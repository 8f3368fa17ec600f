import { type Analyzer, type Blend, type JobOptions, SYNTHESIS_RATE, type Synthesizer } from '../engine/types.js';
import { embedSpeaker } from '../speakers/embedding.js';
import { type Acoustics, measureAcoustics } from './acoustics.js';

/** What a listener would know of a speaker. Without an embedder there is no embedding. */
export interface Impression extends Acoustics {
  embedding?: Float32Array;
}

export interface Studio {
  synthesizer: Synthesizer;
  downsampler: Analyzer;
  meter: Analyzer;
  embedder?: Analyzer;
  job: JobOptions;
}

/** About 3 s each, with most English sounds in every pair: "The young judge showed us how many blue stars…" */
const LINES = [
  'ðə jˈʌŋ ʤˈʌʤ ʃˈOd ˌʌs hˌW mˈɛni blˈu stˈɑɹz ʃi kʊd fˈInd.',
  'wi nˈɛvəɹ θˈɔt ðæt hɪz ˈOld ɡɹˈA hˈɔɹs wʊd ɛnʤˈY sˈʌʧ ɐ lˈIf.',
  'ˈiʧ mˈɔɹnɪŋ ðA wˈɔkt ˈWt pˈæst ðə ʧˈɜɹʧ, ænd bˈæk θɹu ɐ vˈɪlɪʤ.',
  'mI fˈɑðəɹ kˈAm hˈOm tˈu ʌv ðˈiz plˈɛzənt dˈAz əɡˈO, ɔn fˈʊt.',
  'ɪt wʌz lˈAt ɪnði ˈivnɪŋ wɛn ðə smˈɔl bˈOt ɹˈiʧt ðə hˈɑɹbəɹ.',
  'ju kæn ˈɔlwAz tˈɛl ɐ ɡˈʊd kˈʊk bI ðə nˈYz ʃi mˈAks æt wˈɜɹk.',
];
const PAUSE_SAMPLES = SYNTHESIS_RATE / 5;

export async function listen({ meter, embedder, job }: Studio, samples: Float32Array): Promise<Impression> {
  const [acoustics, embedding] = await Promise.all([
    measureAcoustics(meter, samples, job),
    embedder && embedSpeaker(embedder, samples, job),
  ]);
  return { ...acoustics, embedding };
}

export function joinSamples(pieces: Float32Array[]): Float32Array {
  const whole = new Float32Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

/** Has a voice say `count` lines, from number `first` on and round again. */
export async function audition(studio: Studio, voice: Blend, first: number, count: number): Promise<Impression> {
  const { synthesizer, downsampler, job } = studio;
  const say = async (phonemes: string) => {
    const pieces = [];
    for await (const piece of synthesizer.synthesize({ phonemes, voice, speed: 1 }, job)) pieces.push(piece);
    return [...pieces, new Float32Array(PAUSE_SAMPLES)];
  };
  const lines = Array.from({ length: count }, (_, index) => LINES[(first + index) % LINES.length] ?? '');
  const spoken = await Promise.all(lines.map(say));
  return listen(studio, await downsampler.analyze(joinSamples(spoken.flat()), job));
}
