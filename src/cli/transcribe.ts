import { stat } from 'node:fs/promises';
import { extname, join, parse, resolve } from 'node:path';
import {
  describeSkipped,
  describeTranscript,
  splitTerms,
  TRANSCRIPT_FORMATS,
  type TranscriptFormat,
} from '../adapters/native/transcript.js';
import type { Syrinx, TranscribeOptions as Wishes } from '../embedded/types.js';
import { quote } from '../errors.js';
import { wishesOf } from '../transcription/listener.js';
import { TEXT_FORMATS } from '../transcription/text-formats.js';
import { makeFolder, readInput, requireWritable, STANDARD_STREAM, writeOutput } from './files.js';
import { runLocally } from './local.js';
import { showProgress } from './progress.js';

export interface TranscribeOptions extends Omit<Wishes, 'vocabulary'> {
  format?: string;
  output?: string;
  vocabulary?: string;
}

interface Errand {
  input: string;
  output: string;
  format: TranscriptFormat;
  /** Whether its transcript shares stdout with others. */
  isShared: boolean;
}

const extensionOf = (format: TranscriptFormat) => `.${format === 'text' ? 'txt' : format}`;

function chooseFormat({ format, output = '' }: TranscribeOptions): TranscriptFormat {
  const given = format === undefined ? extname(output) : `.${format}`;
  const found = TRANSCRIPT_FORMATS.find((known) => [`.${known}`, extensionOf(known)].includes(given.toLowerCase()));
  if (found !== undefined || format === undefined) return found ?? 'text';
  throw new Error(`--format must be one of ${TRANSCRIPT_FORMATS.join(', ')}, but is ${quote(format)}.`);
}

/** Says where each transcript goes, and fails now for any that could not go there. */
async function planErrands(inputs: string[], options: TranscribeOptions): Promise<Errand[]> {
  const { output = STANDARD_STREAM } = options;
  const format = chooseFormat(options);
  const isMany = inputs.length > 1;
  if (output === STANDARD_STREAM) {
    if (isMany && (format === 'srt' || format === 'vtt'))
      throw new Error('Name a folder for the subtitles with --output.');
    return inputs.map((input) => ({ input, output, format, isShared: isMany }));
  }

  const isFolder = isMany || output.endsWith('/') || (await stat(output).catch(() => undefined))?.isDirectory();
  if (isFolder) await makeFolder(output);
  const nameOf = (input: string) => (input === STANDARD_STREAM ? 'stdin' : parse(input).name) + extensionOf(format);
  const errands = inputs.map((input) => ({
    input,
    output: isFolder ? join(output, nameOf(input)) : output,
    format,
    isShared: false,
  }));
  const taken = new Map(inputs.map((input) => [resolve(input), input]));
  for (const errand of errands) {
    const other = taken.get(resolve(errand.output));
    if (other) throw new Error(`The transcript of ${errand.input} would overwrite ${other}.`);
    taken.set(resolve(errand.output), `that of ${errand.input}`);
    await requireWritable(errand.output);
  }
  return errands;
}

async function run(syrinx: Syrinx, errand: Errand, wishes: Wishes, onProgress: (fraction: number) => void) {
  const { input, output, format, isShared } = errand;
  const file = await readInput(input);
  await syrinx.load(wishes.model ?? 'stt');
  const startedAtMs = performance.now();
  const transcript = await syrinx.transcribe(file, { ...wishes, onProgress });
  onProgress(1);

  const { lostSeconds, skipped } = transcript;
  if (lostSeconds > 0) console.error(`${input} is damaged: ${lostSeconds.toFixed(1)} s are lost.`);
  if (skipped.length > 0) console.error(`${input}: ${describeSkipped(skipped)}`);
  if (format !== 'json')
    return writeOutput(output, (isShared ? `==> ${input} <==\n` : '') + TEXT_FORMATS[format].write(transcript));
  const reply = describeTranscript(transcript, Math.round(performance.now() - startedAtMs), true);
  return writeOutput(output, `${JSON.stringify(isShared ? { file: input, ...reply } : reply)}\n`);
}

/** A file that fails does not stop the others. */
export async function transcribeFiles(inputs: string[], options: TranscribeOptions): Promise<void> {
  const { format, output, vocabulary, ...others } = options;
  const errands = await planErrands(inputs, { format, output });
  const wishes = { ...others, vocabulary: splitTerms(vocabulary) };
  await runLocally(async (syrinx, runtime) => {
    // A mistyped option is reported once, and before any download.
    wishesOf(runtime, runtime.catalogue.choose('stt', options.model), wishes);
    const progress = showProgress();
    for (const [index, errand] of errands.entries()) {
      const isMany = errands.length > 1;
      const step = isMany ? `[${index + 1}/${errands.length}] ${errand.input}` : errand.input;
      // One short file is done before there is anything to show.
      let isShown = isMany;
      const onProgress = (fraction: number) => {
        if ((isShown ||= fraction < 1)) progress(step, fraction);
      };
      await run(syrinx, errand, wishes, onProgress).catch((error: unknown) => {
        if (!isMany) throw error;
        console.error(`syrinx: ${errand.input}: ${(error as Error).message}`);
        process.exitCode = 1;
      });
    }
  });
}
