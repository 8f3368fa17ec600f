// What a call costs, as a share of the engine, from the speeds that the scheduler has measured.
import type { Caller } from '../accounts/caller.js';
import { grants } from '../accounts/keys.js';
import type { Synthesizer } from '../engine/types.js';
import type { Manifest } from '../models/manifest.js';
import type { Runtime } from '../runtime/runtime.js';
import { GLANCE_SECONDS, IDLE_STEP_SECONDS } from './endpointer.js';

const USUAL_UTTERANCE_SECONDS = 5;
const USUAL_UTTERANCE_PHONEMES = 80;

/** Of speech that goes on without a break. */
export const speakingLoad = (synthesizer: Synthesizer): number =>
  synthesizer.estimateSeconds(USUAL_UTTERANCE_PHONEMES) / USUAL_UTTERANCE_SECONDS;

/**
 * Of finding speech all the time and transcribing it. A key that may also speak is taken to be in a conversation, where
 * each side talks half of the time. Partial results count for nothing, since they give way.
 */
export async function listeningLoad(runtime: Runtime, model: Manifest, { scopes }: Caller): Promise<number> {
  const [segmenter, recognizer] = await Promise.all([runtime.analyzer('segment'), runtime.recognizer(model)]);
  const finding = segmenter.estimateSeconds(GLANCE_SECONDS + IDLE_STEP_SECONDS) / IDLE_STEP_SECONDS;
  const hearing = recognizer.estimateSeconds(USUAL_UTTERANCE_SECONDS) / USUAL_UTTERANCE_SECONDS;
  if (!grants(scopes, 'tts')) return finding + hearing;
  const replying = speakingLoad(await runtime.synthesizer(runtime.catalogue.choose('tts')));
  return finding + (hearing + replying) / 2;
}
