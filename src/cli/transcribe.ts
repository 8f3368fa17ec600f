import { describeTranscript } from '../adapters/native/transcript.js';
import { transcribe } from '../speech/transcribe.js';
import { readInput } from './files.js';
import { runLocally } from './local.js';
import { showProgress } from './progress.js';

export interface TranscribeOptions {
  json?: boolean;
  model?: string;
  language?: string;
}

export async function transcribeFile(path: string, { json, model, language }: TranscribeOptions): Promise<void> {
  const file = await readInput(path);
  await runLocally(async (runtime, ticket) => {
    await runtime.load(runtime.catalogue.choose('stt', model), { onProgress: showProgress() });
    const startedAtMs = performance.now();
    const transcript = await transcribe(runtime, ticket, { file, model, language });
    const latencyMs = Math.round(performance.now() - startedAtMs);
    if (transcript.lostSeconds > 0)
      console.error(`The file is damaged: ${transcript.lostSeconds.toFixed(1)} s are lost.`);
    console.log(json ? JSON.stringify(describeTranscript(transcript, latencyMs)) : transcript.text);
  });
}
