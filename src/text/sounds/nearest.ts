import { UnspeakableTextError } from '../errors.js';
import { table } from '../rules.js';

/** For a sound that a voice never learned, the one most like it. That may lead on to another. */
const NEAREST = table(`
  g=ɡ, ɡ=g, ɦ|ħ=h, ɫ|ɭ|ɬ|ɮ|ʟ=l, ɱ=m, ɳ|ɴ|ŋ=n, ɲ=nj, ʎ=lj, ʐ|ʑ=ʒ, ʂ|ɕ|ɧ=ʃ, ʈ=t, ɖ|ɗ=d, ɓ|β=b, ɟ=dj, ʝ=j, ɥ|ʍ|ɰ=w, ʋ=v, ɸ=f
  ʀ=ʁ, ɽ|ɺ=ɾ, ɻ=ɹ, ʁ|ɾ|ɹ=r, χ|ç=x, ɣ|ɢ=ɡ, ʕ=ʔ, ʦ=ts, ʣ=dz, ʧ=tʃ, ʤ=dʒ, ʨ=tɕ, ʥ=dʑ
  ᵻ|ɨ=ɪ, ᵿ|ʉ=ʊ, ʏ=y, ɵ|ɘ|ɞ|ɤ|ɐ|ɜ|ᵊ=ə, ɝ=ɜɹ, ɚ=əɹ, ɶ=œ, ɒ=ɔ, ɯ|ʊ=u, ɪ=i, ɛ=e, ɔ=o, ɑ|æ|ʌ=a, ε=ɛ
  S=ʃ, Z=ʒ, N=ŋ`);

/** Stress, length, tone and the like colour a sound, and a voice that never learned one says the sound without it. */
const COLOURING = /[\p{M}\p{Lm}\p{Sk}\p{P}\d]/u;

/** Rewrites IPA in the symbols that a voice knows. Throws rather than drop a sound. */
export function fitTo(symbols: ReadonlySet<string>, ipa: string, depth = 0): string {
  let fitted = '';
  for (const sound of ipa) {
    if (symbols.has(sound)) {
      fitted += sound;
      continue;
    }
    const nearest = NEAREST.get(sound) ?? sound.normalize('NFD');
    if (nearest !== sound && depth < 4) fitted += fitTo(symbols, nearest, depth + 1);
    else if (!COLOURING.test(sound)) throw new UnspeakableTextError(`The voice has no sound like "${sound}".`);
  }
  return fitted;
}
