import { customPinyin, pinyin } from 'pinyin-pro';
import { table } from '../rules.js';
import type { Reading } from './reading.js';

// The symbols are those that Kokoro learned Mandarin with. A star is where the tone goes.
const INITIALS = table(`
  b=p, p=pʰ, m=m, f=f, d=t, t=tʰ, n=n, l=l, g=k, k=kʰ, h=x, j=ʨ, q=ʨʰ, x=ɕ, zh=ꭧ, ch=ꭧʰ, sh=ʂ, r=ɻ, z=ʦ, c=ʦʰ, s=s`);
const FINALS = table(`
  a=a*, ai=ai*, an=a*n, ang=a*ŋ, ao=au*, e=ɤ*, ê=ɛ*, ei=ei*, en=ə*n, eng=ə*ŋ, er=ɚ*, o|uo=wo*, ong=ʊ*ŋ, ou=ou*
  i=i*, ia=ja*, ian=jɛ*n, iang=ja*ŋ, iao=jau*, ie=je*, in=i*n, ing=i*ŋ, io=jɔ*, iong=jʊ*ŋ, iu|iou=jou*
  u=u*, ua=wa*, uai=wai*, uan=wa*n, uang=wa*ŋ, ui|uei=wei*, un|uen=wə*n, ueng=wə*ŋ
  ü=y*, üe=ɥe*, üan=ɥɛ*n, ün=y*n`);
const WHOLE_SYLLABLES = table('o=ɔ*, m=m*, n|ng=ə*n, hm=hm*, hng=hŋ*');
const TONES = ['', '→', '↗', '↓', '↘'];

/** Undoes the short cuts of pinyin's spelling. */
const SPELLINGS: [RegExp, string][] = [
  [/^yu/, 'ü'],
  [/^yi?/, 'i'],
  [/^wu?/, 'u'],
  [/(?<=^[jqx])u|v/, 'ü'],
];

// Everyday words in traditional characters, which the library reads one character at a time.
customPinyin({ 還: 'hái', 還給: 'huán gěi', 歸還: 'guī huán', 銀行: 'yín háng', 音樂: 'yīn yuè', 睡覺: 'shuì jiào' });

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });

function soundOf(syllable: string): string | undefined {
  const [, letters, tone] = /^([a-zêü]+)([0-4])$/.exec(syllable) ?? [];
  if (letters === undefined) return undefined;
  const spelled = SPELLINGS.reduce((text, [short, full]) => text.replace(short, full), letters);
  const [, initial = '', final = ''] = /^([zcs]h|[^aeêiouü]?)(.*)$/.exec(spelled) ?? [];
  const rhyme = final === 'i' && /^[zcsr]/.test(initial) ? 'ɨ*' : FINALS.get(final);
  const sound = WHOLE_SYLLABLES.get(letters) ?? (rhyme && (INITIALS.get(initial) ?? '') + rhyme);
  return sound?.replace('*', TONES[Number(tone)] ?? '');
}

export function readPhrase(phrase: string): Reading[] {
  const syllables = pinyin(phrase, { type: 'array', toneType: 'num' });
  let read = 0;
  return [...segmenter.segment(phrase)].map(({ segment, index }) => {
    const sounds = Array.from(segment, () => soundOf(syllables[read++] ?? ''));
    const phonemes = sounds.includes(undefined) ? undefined : sounds.join('');
    return { start: index, end: index + segment.length, phonemes };
  });
}
