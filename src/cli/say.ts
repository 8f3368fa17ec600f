import { extname } from 'node:path';
import { quote } from '../errors.js';
import { outputFormat } from '../speech/output-format.js';
import type { Pronunciation } from '../text/pronunciations.js';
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
  pronounce?: string[];
  wordTimes?: string;
}

function formatOfPath(path: string): string {
  const extension = extname(path).slice(1).toLowerCase();
  return extension === 'opus' ? 'ogg' : extension || 'wav';
}

/** From "SQL=sequel" or "Nguyen=/wɪn/". */
function pronunciationOf(entry: string): Pronunciation {
  const [, text, say] = /^(.+?)=(.*)$/s.exec(entry) ?? [];
  if (text === undefined || say === undefined) {
    throw new Error(`--pronounce takes WORD=WORDS or WORD=/IPA/, but was given ${quote(entry)}.`);
  }
  return /^\/.+\/$/.test(say) ? { text, ipa: say } : { text, say };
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
  const { output, voice, model, language, speed, wordTimes } = options;
  const pronunciations = options.pronounce?.map(pronunciationOf);
  const format = outputFormat(options.format ?? formatOfPath(output));
  await requireWritable(output);
  if (wordTimes === output) throw new Error('--word-times and --output need a file each.');
  if (wordTimes !== undefined) await requireWritable(wordTimes);
  const text = await readText(words);

  await runLocally(async (syrinx) => {
    const speech = await syrinx.speak(text, { voice, model, language, speed, pronunciations, format });
    await writeOutput(output, speech.audio);
    if (wordTimes !== undefined) await writeOutput(wordTimes, `${JSON.stringify(speech.words, undefined, 2)}\n`);
    if (output !== STANDARD_STREAM) console.error(`Wrote ${speech.seconds.toFixed(1)} s of speech to ${output}`);
  });
}
