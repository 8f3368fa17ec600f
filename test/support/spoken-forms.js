import { readFileSync } from 'node:fs';
import { phonemesOf } from './reading.js';

const LETTERS =
  'eigh,bee,see,dee,ee,ef,jee,aitch,eye,jay,kay,ell,em,en,oh,pee,cue,ar,ess,tee,yoo,vee,double yoo,ex,why,zee'.split(
    ',',
  );

/**
 * Reads test/text/cases/<name>.tsv. A line is a text, in which ⏎ and ⇥ stand for a line end and a tab, a tab, and its
 * spoken form. There, capitals are the names of letters, /slashes/ hold IPA and {braces|bars} give readings that are
 * equally right. A line that begins with "## " and has no tab names the kind of those below, and may end in a language.
 */
export function casesIn(name) {
  let [kind, language] = ['', 'en-US'];
  const lines = readFileSync(new URL(`../text/cases/${name}.tsv`, import.meta.url), 'utf8').split('\n');
  return lines.filter(Boolean).flatMap((line) => {
    const [written, spoken] = line.split('\t');
    if (spoken !== undefined)
      return { kind, language, spoken, text: written.replaceAll('⏎', '\n').replaceAll('⇥', '\t') };
    kind = line.slice(3);
    language = /\b[a-z]{2}-[A-Z]{2}$/.exec(line)?.[0] ?? 'en-US';
    return [];
  });
}

function* readingsOf(spoken) {
  const choice = /\{([^{}]*)\}/.exec(spoken);
  if (!choice) yield spoken;
  else for (const option of choice[1].split('|')) yield* readingsOf(spoken.replace(choice[0], option));
}

/** Stress, pauses and weak vowels vary with the phrasing, and are not what is being judged. */
const essenceOf = (lines) =>
  lines
    .join('')
    .replace(/[\p{P} ˈˌː]/gu, '')
    .replace(/[ɐᵻɪᵊʌʊu]/g, 'ə')
    .replaceAll('T', 't')
    .replace(/(.)\1+/g, '$1');

/** In small letters and without figures, so that no rule has anything to rewrite. */
async function soundOf(reading, language) {
  if (/\d/.test(reading)) throw new Error(`A spoken form has a figure: ${reading}`);
  const pronunciations = [];
  const text = reading
    .replace(
      /\/([^/]+)\//g,
      (_, ipa) =>
        pronunciations[pronunciations.push({ text: `q${'x'.repeat(pronunciations.length + 1)}`, ipa }) - 1].text,
    )
    .replace(/[A-Z]/g, (letter) => ` ${LETTERS[letter.charCodeAt(0) - 65]} `)
    .replace(/\bi\b/g, 'I');
  return essenceOf(await phonemesOf(text, { language, pronunciations }));
}

/** Nothing if the text gives the same sounds as its spoken form, and otherwise both. */
export async function misreadingOf({ text, spoken, language }) {
  const said = essenceOf(await phonemesOf(text, { language }));
  let wanted;
  for (const reading of readingsOf(spoken)) {
    const sound = await soundOf(reading, language);
    if (sound === said) return undefined;
    wanted ??= sound;
  }
  return { text, said, wanted };
}
