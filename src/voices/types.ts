import type { Synthesizer, Utterance } from '../engine/types.js';
import type { Manifest } from '../models/manifest.js';

export const VOICE_KINDS = ['library', 'alias', 'cloned'] as const;
export const VOICE_STATES = ['enrolling', 'ready', 'failed'] as const;

export type VoiceState = (typeof VOICE_STATES)[number];

export const isCloneId = (id: string): boolean => id.startsWith('voice_');

export interface ListedVoice {
  id: string;
  name: string;
  /** A BCP 47 tag. */
  language: string;
  gender: string | null;
  model: string;
  kind: (typeof VOICE_KINDS)[number];
  state: VoiceState;
  /** For a voice that does not share its model's. Null if its files state none. */
  licence?: string | null;
  /** For a voice with several. Each has the id `<voice>@<speaker>`. */
  speakers?: string[];
}

/** All that `speak` needs of a voice. */
export interface ChosenVoice {
  id: string;
  model: Manifest;
  /** What it speaks when the request names no language. */
  language: string;
  /** The espeak-ng voice that it was trained with, if the language does not settle that. */
  espeakVoice?: string;
  /** Whether it was trained on letters, in lower case, and not on phonemes. */
  readsLetters?: boolean;
  /** The voice as the engine takes it. */
  sound: Utterance['voice'];
  synthesizer(): Promise<Synthesizer>;
}

/** One place where voices come from. */
export interface VoiceSource {
  list(organisationId: string): Promise<ListedVoice[]>;
  /** Nothing if the id is not one of this source's. It throws if the voice is there but cannot be used. */
  find(id: string, organisationId: string): Promise<ChosenVoice | undefined>;
}
