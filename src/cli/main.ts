import { Command, InvalidArgumentError } from 'commander';
import { PACKAGE } from '../package.js';
import { failOnLostOutput } from './files.js';
import { addManagementCommands } from './management-commands.js';
import { listModels, pullModels, verifyModels } from './models.js';
import type { SayOptions } from './say.js';
import type { TranscribeOptions } from './transcribe.js';
import { addTransferCommands } from './transfer-commands.js';
import { addVoiceCommands } from './voice-commands.js';

function parseNumber(text: string): number {
  const value = Number(text);
  if (Number.isNaN(value)) throw new InvalidArgumentError('Expected a number.');
  return value;
}

// Commands that need the addon or the database import them when run, so the others start fast and work without them.
const program = new Command('syrinx').description(PACKAGE.description).version(PACKAGE.version);

program
  .command('serve')
  .description('run the HTTP service, set up by SYRINX_* environment variables')
  .action(async () => (await import('./serve.js')).serveUntilSignalled());

program
  .command('say')
  .description('turn text into an audio file')
  .argument('[text...]', 'what to say; read from stdin if left out')
  .option('-o, --output <file>', 'the file to write, or - for stdout', 'speech.wav')
  .option('-f, --format <format>', "wav, mp3, ogg, aac, flac or pcm (default: the file's extension)")
  .option('-v, --voice <id>', 'one of "syrinx voices" (default: the first)')
  .option('-s, --speed <factor>', 'from 0.5 to 2', parseNumber)
  .option('-l, --language <tag>', "a BCP 47 tag (default: the voice's own)")
  .option('-m, --model <id>', "a TTS model (default: the voice's own)")
  .option(
    '-p, --pronounce <entry>',
    'WORD=WORDS or WORD=/IPA/; may be repeated',
    (entry: string, entries?: string[]) => [...(entries ?? []), entry],
  )
  .option('--word-times <file>', 'also write the time of each word, as JSON')
  .action(async (words: string[], options: SayOptions) => (await import('./say.js')).say(words, options));

program
  .command('transcribe')
  .description('turn audio files into text')
  .argument('<file...>', 'WAV, MP3, M4A, FLAC, Ogg, Opus or WebM, or - for stdin')
  .option('-f, --format <format>', "text, json, srt or vtt (default: the output's extension, or text)")
  .option('-o, --output <path>', 'the file to write, or a folder for one file each (default: stdout)')
  .option('-l, --language <tag>', 'a BCP 47 tag (default: detected)')
  .option('-m, --model <id>', 'an STT model')
  .option('--diarize', 'tell the speakers apart')
  .option('--denoise', 'remove noise first')
  .option('--language-tags', 'find the language of each segment')
  .option('--vocabulary <terms>', 'names and terms to favour, with commas between them')
  .option('--prompt <text>', 'for Whisper: text that came before the recording')
  .option('--translate', 'write English, whatever is spoken')
  .action(async (files: string[], options: TranscribeOptions) =>
    (await import('./transcribe.js')).transcribeFiles(files, options),
  );

addVoiceCommands(program.command('voices').description('list, clone and delete voices'));

const models = program.command('models').description('list, download and check models');
models.command('list').description('show each model and whether it is installed').action(listModels);
models
  .command('pull')
  .description('download the files that are missing')
  .argument('[id...]', 'models, or Piper voices such as de_DE-thorsten-medium (default: those of set-up)')
  .option('--repair', 'also replace files whose checksum is wrong')
  .action(pullModels);
models
  .command('verify')
  .description('check every file against its checksum')
  .argument('[id...]', 'the default models if left out')
  .action(verifyModels);

addManagementCommands(program);
addTransferCommands(program);

program
  .command('doctor')
  .description('check the settings, device, models, scanners and data folder')
  .action(async () => (await import('./doctor.js')).doctor());

failOnLostOutput();
try {
  await program.parseAsync();
} catch (error) {
  console.error(`syrinx: ${(error as Error).message}`);
  process.exitCode = 1;
}
