import { readdirSync, readFileSync } from 'node:fs';
import { encodeFile } from '../dist/audio/encoder.js';
import { samplesOf } from '../test/support/audio.js';
import { wordErrors, wordsOf } from '../test/support/words.js';

const RATE = 24_000;
/** Whisper takes as long over one sentence as over a full window. */
const CLIP_SECONDS = 28;
const BY_CHARACTER = ['zh', 'ja'];
const BEYOND_PARAKEET = ['hi', ...BY_CHARACTER];

const WITH_SENTENCES = readdirSync(new URL('languages', import.meta.url)).map((name) => name.replace('.txt', ''));

const sentencesIn = (language) =>
  readFileSync(new URL(`languages/${language}.txt`, import.meta.url), 'utf8')
    .trim()
    .split('\n');

function unitsOf(text, language) {
  const words = wordsOf(text.normalize('NFKC').replaceAll('’', "'"));
  return BY_CHARACTER.includes(language) ? [...words.join('')] : words;
}

function joinUpTo(seconds, clips) {
  const groups = [];
  for (const clip of clips) {
    const last = groups.at(-1);
    const samples = [...(last ?? []), clip].reduce((sum, { audio }) => sum + audio.length, 0);
    if (last && samples <= seconds * RATE) last.push(clip);
    else groups.push([clip]);
  }
  return groups;
}

/** Speaks each language's sentences in its first voice, and counts what a recogniser gets wrong. */
export async function* languages({ service, sizes }) {
  const listed = async (path) => (await (await service.fetch(path)).json()).data;
  const models = (await listed('/v1/models')).map(({ id }) => id);
  const whisper = ['whisper-turbo-v3', 'whisper-small-v1'].find((id) => models.includes(id));
  const voices = (await listed('/v1/voices')).filter(({ kind }) => kind === 'library');
  const firsts = voices.filter(
    (voice) => voice === voices.find(({ model, language }) => model === voice.model && language === voice.language),
  );

  for (const { id, language: tag } of firsts) {
    const [language] = tag.split('-');
    if (sizes.languages && !sizes.languages.includes(language)) continue;
    if (!WITH_SENTENCES.includes(language)) {
      yield [`${tag} ${id}: no sentences`, {}];
      continue;
    }
    const clips = [];
    for (const text of sentencesIn(language).slice(0, sizes.sentences)) {
      clips.push({ text, audio: await samplesOf(await service.say(text, { voice_id: id }), RATE) });
    }
    const model = BEYOND_PARAKEET.includes(language) ? whisper : 'parakeet-0.6b-v3';
    let [errors, units] = [0, 0];
    for (const group of joinUpTo(model === whisper ? CLIP_SECONDS : 0, clips)) {
      const { bytes } = await encodeFile(
        group.map(({ audio }) => audio),
        'wav',
      );
      const heard = await service.hear(bytes, { model, language: tag });
      const said = unitsOf(group.map(({ text }) => text).join(' '), language);
      errors += wordErrors(said, unitsOf(heard.text, language));
      units += said.length;
    }
    const unit = BY_CHARACTER.includes(language) ? 'character' : 'word';
    yield [`${tag} ${id}, ${model}`, { [`${unit}_error_percent`]: (100 * errors) / units, [`${unit}s`]: units }];
  }
}
