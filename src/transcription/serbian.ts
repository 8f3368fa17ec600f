// Serbian's two alphabets match letter for letter, apart from three pairs of Latin letters.
const CYRILLIC = 'љ њ џ а б в г д ђ е ж з и ј к л м н о п р с т ћ у ф х ц ч ш'.split(' ');
const LATIN = 'lj nj dž a b v g d đ e ž z i j k l m n o p r s t ć u f h c č š'.split(' ');

/** Where such a pair is two letters, because a prefix ends between them. */
const PREFIX = /(?<=\b(?:in(?=jek)|kon(?=ju[gn])|van(?=jez)|(?:na|po|o|pre)d(?=ž(?:iv|nj|al))))/iu;
const FOREIGN = /[qwxy]/i;

function transliterator(from: string[], to: string[]) {
  const letters = new RegExp(from.join('|'), 'giu');
  return (word: string) =>
    word.replace(letters, (letter) => {
      const other = to[from.indexOf(letter.toLowerCase())] ?? letter;
      if (letter === letter.toLowerCase()) return other;
      return /\p{Ll}/u.test(word) ? other.charAt(0).toUpperCase() + other.slice(1) : other.toUpperCase();
    });
}

export const toSerbianLatin = transliterator(CYRILLIC, LATIN);

const toCyrillic = transliterator(LATIN, CYRILLIC);

/** A word with a letter that Serbian lacks is a foreign name, and stays as it is. */
export const toSerbianCyrillic = (word: string): string =>
  FOREIGN.test(word) ? word : word.split(PREFIX).map(toCyrillic).join('');
