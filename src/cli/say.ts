import { extname } from 'node:path';
import { encodeFile } from '../audio/encoder.js';
import { outputFormat } from '../speech/output-format.js';
import { speak } from '../speech/speak.js';
import { decodeText } from '../text-encoding.js';
import { readInput, requireWritable, STANDARD_STREAM, writeOutput } from './files.js';
import { runLocally } from './local.js';

export interface SayOptions {
  output: string;
  format?: string;
  voice?: string;
  model?: string;
  language?: string;
  speed?: number;
}

function formatOfPath(path: string): string {
  const extension = extname(path).slice(1).toLowerCase();
  return extension === 'opus' ? 'ogg' : extension || 'wav';
}

async function readText(words: string[]): Promise<string> {
  const text = words.join(' ');
  if (words.length > 0 && text !== STANDARD_STREAM) return text;
  if (process.stdin.isTTY && words.length === 0) throw new Error('Give the text as an argument, or pipe it in.');
  const bytes = await readInput(STANDARD_STREAM);
  try {
    return decodeText(bytes);
  } catch (cause) {
    throw new Error('The text on stdin is not UTF-8. Save it as UTF-8, or convert it with iconv.', { cause });
  }
}

export async function say(words: string[], options: SayOptions): Promise<void> {
  const { output, language, speed } = options;
  const format = outputFormat(options.format ?? formatOfPath(output));
  await requireWritable(output);
  const text = await readText(words);

  await runLocally(async (runtime, ticket) => {
    const { catalogue } = runtime;
    const voice = options.voice ?? catalogue.choose('tts', options.model).voices[0]?.id ?? '';
    const audio = await speak(runtime, ticket, { text, voice, model: options.model, language, speed });
    const { bytes, seconds } = await encodeFile(audio, format);
    await writeOutput(output, bytes);
    if (output !== STANDARD_STREAM) console.error(`Wrote ${seconds.toFixed(1)} s of speech to ${output}`);
  });
}
