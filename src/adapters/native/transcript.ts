import type { Transcript } from '../../speech/transcribe.js';

/** A transcript as POST /v1/stt and `syrinx transcribe --json` give it. */
export function describeTranscript({ text, language, seconds, confidence }: Transcript, latencyMs: number) {
  return { text, language, duration_s: seconds, confidence: Number(confidence.toFixed(4)), latency_ms: latencyMs };
}
