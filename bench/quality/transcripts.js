// Scores transcripts on ../shared/corpus through the service. Arguments name the parts to run; by default all do.
// Word error here ignores only case and punctuation, so it lies above the peers' figures, which also respell numbers.
import { amplified, audioFile, joined, levelOf, overlaid, RATE, samplesOf } from '../../test/support/audio.js';
import { corpusFiles } from '../../test/support/corpus.js';
import { Service } from '../../test/support/service.js';
import { loneWord, overThePhone } from '../../test/support/telephone.js';
import { wordsOf } from '../../test/support/words.js';
import { each } from '../calls.js';

const service = await Service.start();
const hear = ({ name, bytes }, fields) => service.hear(bytes, { name: name.replace(/^.*\//, ''), ...fields });
const hearSamples = async (samples, fields) =>
  service.hear(await audioFile(samples, 'flac'), { name: 'a.flac', ...fields });
const sum = (values) => values.reduce((total, value) => total + value, 0);
const percent = (part, whole) => `${((100 * part) / whole).toFixed(2)}%`;

const english = corpusFiles('english');
const noise = corpusFiles('noise').filter(({ name }) => name.startsWith('no-speech'));
const noiseOf = (kind) => samplesOf(noise.find(({ name }) => name.includes(kind)).bytes);
const unseen = english.filter(({ name }) => name.startsWith('librispeech-test'));

function errorsOf(reference, text) {
  const heard = wordsOf(text);
  let row = Int32Array.from({ length: heard.length + 1 }, (_, at) => at);
  for (const [place, word] of wordsOf(reference).entries()) {
    const next = row.with(0, place + 1);
    heard.forEach((other, at) => (next[at + 1] = Math.min(row[at] + (word !== other), row[at + 1] + 1, next[at] + 1)));
    row = next;
  }
  return row.at(-1);
}

const wordError = (pairs) =>
  percent(
    sum(pairs.map(({ reference, text }) => errorsOf(reference, text))),
    sum(pairs.map(({ reference }) => wordsOf(reference).length)),
  );
const heardAll = (clips, fields) => each(clips, async (clip) => ({ ...clip, ...(await hear(clip, fields)) }));

async function languages() {
  const clips = corpusFiles('languages');
  const wrong = (await heardAll(clips)).flatMap(({ name, language }, at) =>
    language === clips[at].language ? [] : [`${name} as ${language}`],
  );
  console.log(`  ${clips.length - wrong.length} of ${clips.length} right`, wrong);
}

async function silence() {
  for (const model of ['parakeet-0.6b-v3', 'whisper-small-v1']) {
    const heard = (await heardAll(noise, { model })).filter(({ text }) => text);
    console.log(
      `  ${model}: text for ${heard.length} of ${noise.length}`,
      heard.map(({ name, text }) => `${name}: ${text}`),
    );
  }
}

async function joinedClips() {
  const alone = await each(await heardAll(english), async (clip) => ({
    ...clip,
    samples: await samplesOf(clip.bytes),
  }));
  let seconds = 0;
  const clips = [...alone, ...alone.toReversed()].filter(({ samples }) => (seconds += samples.length / RATE) < 1799);
  const { text } = await hearSamples(joined(...clips.map(({ samples }) => samples)));
  const reference = clips.map((clip) => clip.reference).join(' ');
  console.log(
    `  ${clips.length} clips: one by one ${wordError(clips)}, as one file ${wordError([{ reference, text }])}`,
  );
}

async function confidence() {
  const background = await noiseOf('city');
  const clips = unseen.filter(({ seconds }, at) => at % 3 === 0 && seconds < 20);
  const heard = [];
  for (const margin of [40, 10, 0, -5]) {
    const some = await each(clips, async ({ bytes, reference }) => {
      const samples = await samplesOf(bytes);
      const noisy = overlaid(samples, amplified(background, levelOf(samples) - levelOf(background) - margin));
      return { reference, ...(await hearSamples(amplified(noisy, -9))) };
    });
    heard.push(...some);
    const mean = sum(some.map((reply) => reply.confidence)) / some.length;
    console.log(`  noise ${margin} dB below: confidence ${mean.toFixed(2)}, word error ${wordError(some)}`);
  }
  for (const [low, high] of [
    [0.95, 1.01],
    [0.85, 0.95],
    [0.7, 0.85],
    [0.5, 0.7],
    [0, 0.5],
  ]) {
    const some = heard.filter((reply) => reply.confidence >= low && reply.confidence < high);
    console.log(`  confidence from ${low}: ${some.length} clips, word error ${wordError(some)}`);
  }
}

async function telephone() {
  const background = await noiseOf('train');
  const foreign = corpusFiles('languages').filter(({ language }) => !/ja|ko|yue|zh/.test(language));
  const calls = [
    ['English', english.filter((_, at) => at % 4 === 2), false],
    ['other languages', foreign.filter((_, at) => at % 2), false],
    ['other languages, with a hint', foreign.filter((_, at) => at % 2), true],
  ];
  for (const [label, clips, isHinted] of calls) {
    const verdicts = await each(clips, async (clip) => {
      const { words } = await hear(clip, { word_times: 'true' });
      const file = await overThePhone(loneWord(await samplesOf(clip.bytes), words), background);
      const { text, language } = await service.hear(file, isHinted ? { language: clip.language } : {});
      return text === '' ? 'empty' : language === clip.language ? 'right' : 'wrong';
    });
    console.log(
      `  ${label}:`,
      ['right', 'empty', 'wrong']
        .map((kind) => `${verdicts.filter((verdict) => verdict === kind).length} ${kind}`)
        .join(', '),
    );
  }
}

/** The terms are the long words that only one clip has, so each request carries some dozens that it does not hold. */
async function vocabulary() {
  const clips = unseen.filter((_, at) => at % 2 === 1);
  const everyWord = english.flatMap(({ reference }) => wordsOf(reference));
  const isRare = (word) => word.length >= 7 && everyWord.indexOf(word) === everyWord.lastIndexOf(word);
  const terms = clips.flatMap(({ reference }) => wordsOf(reference).filter(isRare)).slice(0, 200);
  for (const fields of [{}, { vocabulary: terms.join() }]) {
    const heard = await heardAll(clips, fields);
    const count = (has, lacks) =>
      sum(
        heard.map(
          (clip) =>
            terms.filter((term) => wordsOf(clip[has]).includes(term) && !wordsOf(clip[lacks]).includes(term)).length,
        ),
      );
    const label = fields.vocabulary ? `with ${terms.length} terms` : 'without';
    const ms = sum(heard.map((reply) => reply.latency_ms));
    console.log(
      `  ${label}: ${count('reference', 'text')} missed, ${count('text', 'reference')} invented, word error ${wordError(heard)}, ${ms} ms`,
    );
  }
}

const PARTS = { languages, silence, joined: joinedClips, confidence, telephone, vocabulary };
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
    console.log(name);
    await PARTS[name]();
  }
} finally {
  await service.stop();
}
