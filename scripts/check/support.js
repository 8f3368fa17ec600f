import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { ROOT } from '../lib/shell.js';

export const SENTENCE = 'The library opens early on Monday.';

/** Runs `check` in the folder that was named, which stays for a quicker repeat, or else in a temporary one. */
export async function inWorkFolder(named, check) {
  const folder = named ? resolve(process.env.INIT_CWD ?? '.', named) : mkdtempSync(join(tmpdir(), 'syrinx-check-'));
  const mark = join(folder, '.syrinx-check');
  mkdirSync(folder, { recursive: true });
  assert(existsSync(mark) || readdirSync(folder).length === 0, `${folder} holds other files. Name an empty folder.`);
  writeFileSync(mark, '');
  try {
    await check(folder);
  } finally {
    if (!named) rmSync(folder, { recursive: true });
  }
}

/** Copies what git would commit. A file that has not changed keeps its time, so that it is not compiled again. */
export function copySource(folder) {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const names = execFileSync('git', listing, { cwd: ROOT, encoding: 'utf8' }).split('\0').filter(Boolean);
  for (const [from, to] of names.map((name) => [join(ROOT, name), join(folder, name)])) {
    if (!existsSync(from) || (existsSync(to) && readFileSync(from).equals(readFileSync(to)))) continue;
    mkdirSync(dirname(to), { recursive: true });
    cpSync(from, to);
  }
}

export function assertIsSentence(text) {
  const plain = (words) => words.toLowerCase().replace(/[^a-z]/g, '');
  assert.equal(plain(text), plain(SENTENCE));
}

/** Has the `syrinx` command at `bin` say the sentence in each format, and transcribe it. */
export function sayAndTranscribe(bin, formats, options) {
  const syrinx = (args, input) => execFileSync(bin, args, { ...options, input, stdio: ['pipe', 'pipe', 'inherit'] });
  for (const format of formats) {
    const heard = syrinx(['transcribe', '-'], syrinx(['say', SENTENCE, '-o', '-', '-f', format])).toString();
    assertIsSentence(heard);
    console.log(`say and transcribe, as ${format}: ${heard.trim()}`);
  }
}
