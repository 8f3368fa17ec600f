/** Shortened titles that espeak-ng spells out or reads as written. These are known without their dot too. */
const TITLES: Record<string, string> = {
  Ms: 'Miz',
  Mt: 'Mount',
  Lt: 'Lieutenant',
  Sgt: 'Sergeant',
  Cpl: 'Corporal',
  Cmdr: 'Commander',
  Capt: 'Captain',
  Prof: 'Professor',
  St: 'Saint',
};
/** Without the dot, these could be words or names. */
const DOTTED_TITLES: Record<string, string> = {
  Adm: 'Admiral',
  Col: 'Colonel',
  Gen: 'General',
  Gov: 'Governor',
  Hon: 'Honourable',
  Maj: 'Major',
  Rev: 'Reverend',
  Sen: 'Senator',
};

const BEFORE_NAME = /(?<![\p{L}\d'])(\p{Lu}\p{Ll}{1,3})(\.?)(?= \p{Lu})/gu;

const RESPELLINGS: [RegExp, string][] = [
  [/(?<=(?:\p{Lu}\p{Ll}+|\d(?:st|nd|rd|th)) )(?<!\b(?:At|In|To|Of|On|From|The|Visit) )St\b\.?/gu, 'Street'],
  [/\b[Vv]s\b\.?/g, 'versus'],
  [/\bapprox\b\.?/gi, 'approximately'],
  [/(?<=\b(?:[Aa]n|[Tt]he|[Hh]is|[Hh]er) )IV\b/g, 'I.V.'],
  [/\bNo\. ?(?=\d)/g, 'number '],
  [/(?<![^ (-])\.(?=\d)/g, '0.'],
  // In "plan A is" it is the letter, which espeak-ng takes for the article unless it ends the phrase.
  [/(?<=\p{Ll} )A(?= \p{Ll})/gu, 'eigh'],
];

/** Rewrites the everyday words of a phrase that espeak-ng would misread. */
export function respell(words: string): string {
  return RESPELLINGS.reduce((text, [pattern, spelling]) => text.replace(pattern, spelling), words).replace(
    BEFORE_NAME,
    (written, title: string, dot: string) => TITLES[title] ?? (dot ? DOTTED_TITLES[title] : undefined) ?? written,
  );
}
