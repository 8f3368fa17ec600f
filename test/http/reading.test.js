import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { levelOf, samplesOf } from '../support/audio.js';
import { Service, succeeded, syrinx, temporaryFolder } from '../support/service.js';
import { wordErrors, wordsOf } from '../support/words.js';

const RATE = 24_000;
let service;

test.before(async () => {
  service = await Service.start();
});
test.after.always(() => service?.stop());

const heard = async (text, fields) => (await service.hear(await service.say(text, fields))).text;
const timed = async (text, fields) => (await succeeded(service.tts({ text, word_times: true, ...fields }))).json();
const secondsOf = async (text, fields) =>
  (await service.say(text, { output_format: 'pcm', ...fields })).length / 2 / RATE;

async function refusal(fields) {
  const response = await service.tts(fields);
  const { code, message } = (await response.json()).error;
  return `${response.status} ${code}: ${message}`;
}

// The exact words are checked in test/text. A recogniser may write numbers either way.
for (const [kind, text, expected] of [
  ['a quantity is no year', 'We shipped 2,618 crates.', /(2,?618|two thousand six hundred eighteen) crates/i],
  [
    'money',
    'It cost $4.2 million, plus $3.05.',
    /(\$4\.2 million|four point two million dollars).*(\$3\.05|five cents)/i,
  ],
  [
    'a phone number and a date',
    'Call 202-555-0143 by 11/23/2031.',
    /(0143|one four three) by November (23|twenty.third)/i,
  ],
  [
    'a link',
    'Visit https://example.com/help before you leave.',
    /^visit example(\.| dot )com(\/| slash )help,? before you leave/i,
  ],
  ['Markdown', '## Plan\n- **Pack** the tent', /^plan\W+pack the tent\W*$/i],
  ['line ends and emoji', 'Doors open.\nGrab a seat 🎉\nLights down.', /^doors open\W+grab a seat\W+lights down\W*$/i],
  [
    'shortened words',
    'Bring fruit, e.g. pears, figs, etc. Then rest.',
    /for example\W+pears, figs,? (etc|et cetera)\W+then rest/i,
  ],
]) {
  test.serial(`heard right: ${kind}`, async (t) => t.regex(await heard(text), expected));
}

test.serial('16 sentences at once, in two languages, each hold their own words', async (t) => {
  const english = ['apples', 'letters', 'flowers', 'candles', 'blankets', 'pictures', 'tickets', 'bottles'];
  const spanish = ['manzanas', 'cartas', 'flores', 'naranjas', 'camisas', 'revistas', 'entradas', 'botellas'];
  const jobs = english.flatMap((word, index) => [
    [`We need more ${word}.`, 'af_heart'],
    [`Necesitamos más ${spanish[index]}.`, 'ef_dora'],
  ]);
  const texts = await Promise.all(jobs.map(([text, voice_id]) => heard(text, { voice_id })));
  t.deepEqual(
    texts.map(wordsOf),
    jobs.map(([text]) => wordsOf(text)),
  );
});

test.serial('`language` has a voice read another language, and one that the model lacks gets 400', async (t) => {
  const text = 'Mañana vamos a la playa con los niños.';
  t.true(wordErrors(wordsOf(text), wordsOf(await heard(text, { voice_id: 'if_sara', language: 'es' }))) <= 1);
  t.regex(await refusal({ text, language: 'de' }), /^400 validation_error: .* lacks the language "de"/);
  t.regex(await refusal({ text, voice_id: 'en_US-ljspeech-medium', language: 'es' }), /^400 .* speaks only en-US/);
});

test.serial('Japanese is read by a voice that has it, and refused by one that has not', async (t) => {
  const text = '明日は雨です。';
  const reply = await service.hear(await service.say(text, { voice_id: 'jf_alpha' }), { language: 'ja' });
  t.regex(reply.text, /^(明日|あした)は、?(雨|あめ)です/);
  t.true((await secondsOf(text, { language: 'ja' })) < 2.5);
  for (const voice_id of ['af_heart', 'zf_xiaoxiao', 'en_US-ljspeech-medium']) {
    t.regex(await refusal({ text, voice_id, stream: true }), /^422 model_rejected: ".+" is in a script/);
  }
});

test.serial('text with nothing to say is a short silence, and blank text gets 400', async (t) => {
  t.deepEqual(await service.say('🎉 … ---', { output_format: 'pcm' }), Buffer.alloc(0.4 * 2 * RATE));
  t.regex(await refusal({ text: ' \n' }), /^400 validation_error/);
});

test.serial('a break is as long as it says, at any speed', async (t) => {
  const text = '<break time="250ms"/>Wait.<break time="1.5s" />Go.';
  const { audio, words } = await timed(text, { speed: 2 });
  const samples = await samplesOf(Buffer.from(audio, 'base64'), RATE);
  const silences = Array.from(samples, (sample) => (sample === 0 ? '0' : '1'))
    .join('')
    .match(/0{2400,}/g);
  // A line fades out, so its own last few milliseconds are zeros too.
  const excess = silences.map(({ length }, index) => length / RATE - [0.25, 1.5, 0.4][index]);
  t.true(excess.length === 3 && excess.every((seconds) => seconds >= 0 && seconds < 0.06), String(excess));
  t.deepEqual(
    words.map((word) => word.text),
    ['Wait.', 'Go.'],
  );
  t.regex(await refusal({ text: 'A <break time="soon"/>' }), /^400 .*like "500ms"/);
});

test.serial("a request's pronunciations are used, and reach no other request", async (t) => {
  const pronunciations = [
    { text: 'Zorp', say: 'yellow' },
    { text: 'door', ipa: 'ˈwɪndoʊ' },
  ];
  t.regex(await heard('Open the Zorp door.', { pronunciations }), /^open the yellow window/i);
  t.regex(await heard('Open the door.'), /^open the door/i);
  t.regex(await refusal({ text: 'Hi', pronunciations: [{ text: 'Hi' }] }), /^400 .*either "say" or "ipa"/);
});

for (const voice_id of ['af_heart', 'en_US-ljspeech-medium']) {
  test.serial(`word times of ${voice_id} name the words as sent, and fall where they are heard`, async (t) => {
    const text = '😀 Dr. Green paid $20 for **bananas**.\nThen, suddenly, everybody left.';
    const { audio, words, duration_s, content_type } = await timed(text, { voice_id });
    t.is(content_type, 'audio/wav');
    t.is(words.map((word) => word.text).join(' '), 'Dr. Green paid $20 for bananas Then, suddenly, everybody left.');
    t.true(words.every((word) => [...text].slice(word.offset).join('').startsWith(word.text)));
    t.true(words.every(({ start, end }, index) => start < end && end <= (words[index + 1]?.start ?? duration_s)));

    const wav = Buffer.from(audio, 'base64');
    const recognised = (await service.hear(wav, { word_times: 'true' })).words;
    for (const name of ['paid', 'bananas', 'suddenly', 'everybody']) {
      const [ours, theirs] = [words, recognised].map((list) => list.find((word) => word.text.includes(name)));
      t.true(Math.abs(ours.start - theirs.start) < 0.25, `${name} at ${ours.start}, heard at ${theirs.start}`);
    }
    const samples = await samplesOf(wav, RATE);
    const levelIn = (start, end) => levelOf(samples.subarray(start * RATE, end * RATE));
    t.true(levelIn(words[5].end + 0.12, words[6].start - 0.08) < levelIn(words[5].start, words[5].end) - 25);
  });
}

test.serial('a stream gives each word no later than its audio', async (t) => {
  const response = await succeeded(service.tts({ text: 'One more. And another.', stream: true, word_times: true }));
  t.is(response.headers.get('content-type'), 'application/x-ndjson');
  const said = [];
  let seconds = 0;
  for (const { audio, words } of (await response.text()).trim().split('\n').map(JSON.parse)) {
    t.true(words.every(({ start }) => start >= seconds - 0.001));
    said.push(...words);
    seconds += Buffer.from(audio, 'base64').length / 2 / RATE;
  }
  t.deepEqual(
    said.map(({ text }) => text),
    ['One', 'more.', 'And', 'another.'],
  );
  t.true(seconds > said.at(-1).end);
});

/** The median over the frames that repeat clearly, by autocorrelation. */
function pitchOf(samples, rate) {
  const pitches = [];
  for (let start = 0; start + 0.06 * rate < samples.length; start += 0.02 * rate) {
    const likenessAt = (lag) =>
      samples
        .subarray(start, start + 0.04 * rate)
        .reduce((sum, sample, i) => sum + sample * samples[start + i + lag], 0);
    const scores = Array.from({ length: rate / 60 }, (_, lag) => (lag < rate / 500 ? 0 : likenessAt(lag)));
    const best = Math.max(...scores);
    if (best > 0.6 * likenessAt(0) && best > 0.01) pitches.push(rate / scores.indexOf(best));
  }
  return pitches.sort((a, b) => a - b)[pitches.length >> 1];
}

for (const voice_id of ['af_heart', 'en_US-ljspeech-medium']) {
  test.serial(`speed changes the tempo of ${voice_id}, and not its pitch`, async (t) => {
    const measure = async (speed) => {
      const samples = await samplesOf(
        await service.say('We are all going to the mall on Monday morning.', { voice_id, speed }),
        6000,
      );
      return { seconds: samples.length / 6000 - 0.4, pitch: pitchOf(samples, 6000) };
    };
    const normal = await measure(1);
    for (const speed of [0.5, 2]) {
      const { seconds, pitch } = await measure(speed);
      t.true(Math.abs(normal.seconds / seconds / speed - 1) < 0.1);
      t.true(Math.abs(pitch / normal.pitch - 1) < 0.12);
    }
  });
}

test.serial('`syrinx say` takes pronunciations and writes word times', async (t) => {
  const path = join(temporaryFolder(), 'words.json');
  const { bytes } = await syrinx(['say', 'Try SQL today.', '-o', '-', '-p', 'SQL=swimming', '--word-times', path]);
  t.regex((await service.hear(bytes)).text, /^try swimming today/i);
  t.like(JSON.parse(readFileSync(path, 'utf8')), [{ text: 'Try' }, { text: 'SQL', offset: 4 }, { text: 'today.' }]);
});
