import test from 'ava';
import fc from 'fast-check';
import { splitTerms } from '../../dist/adapters/native/transcript.js';
import { chunksOf } from '../../dist/transcription/chunks.js';
import { oddsOf, parseHint } from '../../dist/transcription/languages.js';
import { inOneScript } from '../../dist/transcription/scripts.js';
import { stitch } from '../../dist/transcription/seams.js';
import { labelSpeakers, segmentsOf } from '../../dist/transcription/segments.js';
import { toSrt, toVtt } from '../../dist/transcription/subtitles.js';
import {
  fitToSpeech,
  notBeforeSpeech,
  spacedApart,
  textOf,
  withoutGuessedEnd,
  wordsOf,
} from '../../dist/transcription/words.js';
import { trials } from '../support/trials.js';

const holds = (t, property) => t.notThrows(() => fc.assert(property, trials(100)));
const tokensOf = (line) => line.split('|').map((text, at) => ({ text, start: at, end: at + 1, probability: 0.5 }));
const textsOf = (line) => wordsOf(tokensOf(line)).map(({ text }) => text);

/** A word every 0.4 s. */
const spoken = (text, from = 0) =>
  text
    .split(' ')
    .map((word, at) => ({ text: ` ${word}`, start: from + 0.4 * at, end: from + 0.4 * at + 0.35, confidence: 1 }));
const segmented = (words, turns) => labelSpeakers(segmentsOf([{ words, language: 'en' }], turns, false));

test('tokens join into words, whose marks count for neither time nor confidence', (t) => {
  t.deepEqual(wordsOf(tokensOf('Hel|lo|,| |4|2|.')), [
    { text: ' Hello,', start: 0, end: 2, confidence: 0.25 },
    { text: ' 42.', start: 4, end: 6, confidence: 0.25 },
  ]);
  t.deepEqual(textsOf(' Quoi| ?| Non'), [' Quoi ?', ' Non']);
  t.deepEqual(textsOf(' ¿|Qué|?'), [' ¿Qué?']);
  t.deepEqual(textsOf('明|日|は|雨|です|。|東|京'), ['明日', 'は', '雨', 'です。', '東京']);
  t.deepEqual(textsOf(' ...'), []);
});

test('a word loses the pause before it, and an unsure one far from speech is dropped', (t) => {
  const words = [
    { text: ' Late', start: 0, end: 5.4, confidence: 0.6 },
    { text: ' faint', start: 8, end: 8.3, confidence: 0.99 },
    { text: ' invented', start: 9, end: 9.5, confidence: 0.6 },
  ];
  t.deepEqual(fitToSpeech(words, [{ start: 5, end: 6 }]), [{ ...words[0], start: 5 }, words[1]]);
});

test('words guessed at the last moment are dropped, and a sure or earlier one is kept', (t) => {
  const ending = (...rest) => [
    { text: 'Have', start: 1, confidence: 0.1 },
    ...rest.map(([start, confidence]) => ({ start, confidence })),
  ];
  t.is(withoutGuessedEnd(ending([4.5, 0.5], [4.9, 0.2], [4.9, 0.9]), 5).length, 2);
  t.is(withoutGuessedEnd(ending([4.5, 0.05]), 5).length, 1);
  t.is(withoutGuessedEnd(ending([4.8, 0.95]), 5).length, 2);
});

test('words written just before the speech move to it, in order', (t) => {
  const words = [
    [1, 1.25],
    [4.625, 4.75],
    [4.75, 5.5],
    [5.5, 6],
  ].map(([start, end]) => ({ start, end }));
  t.deepEqual(
    notBeforeSpeech(words, [{ start: 5, end: 6 }]).map(({ start, end }) => [start, end]),
    [
      [1, 1.25],
      [5, 5.08],
      [5.08, 5.5],
      [5.5, 6],
    ],
  );
});

test('Chinese is written in the script that the hint names, or else in the usual one', async (t) => {
  const written = async (language, tag) =>
    textOf((await inOneScript({ language, words: [{ text: '頭髮' }, { text: '发展' }] }, tag)).words);
  t.is(await written('zh'), '头发发展');
  t.is(await written('zh', 'en'), '头发发展');
  for (const tag of ['zh-Hant', 'zh-TW', 'yue']) t.is(await written('zh', tag), '頭髮發展');
  t.is(await written('yue'), '頭髮發展');
  t.is(await written('ja'), '頭髮发展');
});

test('Chinese is converted in its context, and not at all where its script is right', async (t) => {
  const written = async (line, tag) => {
    const { words } = await inOneScript({ language: 'zh', words: line.split('|').map((text) => ({ text })) }, tag);
    return words.map(({ text }) => text).join('|');
  };
  t.is(await written('效果|显著|的|土著'), '效果|显著|的|土著');
  t.is(await written('看|著|𠮷|顯著'), '看|着|𠮷|显著');
  t.is(await written('干擾|萬里長城', 'zh-Hant'), '干擾|萬里長城');
  t.is(await written('两|只|手| 15|米', 'zh-Hant'), '兩|隻|手| 15|米');
});

test('Serbian is written in the alphabet that the hint names', async (t) => {
  const written = async (line, tag) =>
    textOf((await inOneScript({ language: 'sr', words: line.split(/(?= )/).map((text) => ({ text })) }, tag)).words);
  const latin = 'Ljubica i ĐORĐE NJEGOŠ će nadživeti injekciju, džep i Windows 11.';
  const cyrillic = 'Љубица и ЂОРЂЕ ЊЕГОШ ће надживети инјекцију, џеп и Windows 11.';
  for (const line of [latin, cyrillic]) {
    t.deepEqual(await Promise.all(['sr-Latn', 'sr-Cyrl-RS', 'sr'].map((tag) => written(line, tag))), [
      latin,
      cyrillic,
      line,
    ]);
  }
});

test('a space parts passages, unless both are in scripts that have none', (t) => {
  const passages = [[' Right.'], [], ['明日', 'は'], ['雨。'], [' Yes']].map((texts) => ({
    words: texts.map((text) => ({ text })),
  }));
  t.is(textOf(spacedApart(passages).flatMap(({ words }) => words)), 'Right. 明日は雨。 Yes');
});

test('a vocabulary is read as people and programs write lists', (t) => {
  for (const list of [
    "Zoë, O'Neil Ltd",
    '\ufeff["Zo\\u00eb", "O\'Neil Ltd"]\n',
    `["Zoë", O'Neil Ltd]`,
    "“Zoë”；O'Neil Ltd",
  ])
    t.deepEqual(splitTerms(list), ['Zoë', "O'Neil Ltd"], list);
  t.deepEqual(splitTerms('["Acme, Inc."]'), ['Acme, Inc.']);
  t.deepEqual(splitTerms('42'), ['42']);
});

test('a hint is read in any spelling, and stands among its kindred languages', (t) => {
  const hint = (tag) => parseHint(tag, { id: 'model', languages: ['pt'] }, [{ languages: ['zh', 'no', 'tl', 'he'] }]);
  t.deepEqual(hint('zh-yue-HK'), { tag: 'yue-HK', language: 'zh' });
  t.deepEqual(hint('ZH_cmn_Hant'), { tag: 'zh-Hant', language: 'zh' });
  t.deepEqual(hint(' PT_br '), { tag: 'pt-BR', language: 'pt' });
  t.deepEqual(
    ['zh-Hant', 'cmn', 'yue', 'nb-NO', 'tl', 'fil', 'iw'].map((tag) => hint(tag).language),
    ['zh', 'zh', 'zh', 'no', 'tl', 'tl', 'he'],
  );
  for (const tag of ['auto', 'UND']) t.is(hint(tag), undefined);
  for (const tag of ['xx', 'constructor', '12']) t.throws(() => hint(tag), { code: 'validation_error' });
  const odds = oddsOf({ hinted: 'ur', speechSeconds: 10 });
  t.true(odds.hi === 0 && odds.ur > 1 && !('en' in odds));
});

test('chunks cover all speech, in order and without overlap, each 30 s at most', (t) => {
  const centiseconds = (min, max) => fc.integer({ min, max }).map((value) => value / 100);
  const turn = fc.tuple(centiseconds(0, 900), centiseconds(10, 7000), fc.nat(2));
  const check = (turns, tail, byUtterance) => {
    let end = 0;
    const speech = turns.map(([pause, length, speaker]) => ({
      start: end + pause,
      end: (end += pause + length),
      speaker,
    }));
    const seconds = end + tail;
    const chunks = chunksOf({
      seconds,
      speech,
      byUtterance,
      framePowers: new Float32Array(Math.ceil(seconds * 50)).fill(0.1),
    });
    const covered = (span) =>
      chunks.reduce(
        (sum, chunk) => sum + Math.max(0, Math.min(chunk.end, span.end) - Math.max(chunk.start, span.start)),
        0,
      );
    return (
      chunks.every(
        ({ start, end }, at) =>
          start >= (chunks[at - 1]?.end ?? 0) - 1e-9 && end - start <= 30 + 1e-9 && end <= seconds + 1e-4,
      ) && speech.every((span) => covered(span) >= span.end - span.start - 0.03)
    );
  };
  holds(t, fc.property(fc.array(turn, { maxLength: 12 }), centiseconds(0, 300), fc.boolean(), check));
});

test('a change of speaker is preferred to a pause as the place for a cut', (t) => {
  const speech = [
    { start: 0, end: 18, speaker: 0 },
    { start: 18.3, end: 26, speaker: 1 },
    { start: 26.3, end: 40, speaker: 1 },
  ];
  const [{ end }] = chunksOf({
    seconds: 40,
    speech,
    byUtterance: false,
    framePowers: new Float32Array(2000).fill(0.1),
  });
  t.true(end >= 18 && end <= 18.3);
});

test('words on both sides of a cut are dropped only if a second hearing has them once', async (t) => {
  const kept = async (tail, head, again) => {
    const passages = (text, from) => [{ words: spoken(text, from) }];
    const hear = async () => passages(again ?? t.fail('There is nothing to hear again.'));
    const [{ words }] = await stitch([passages(tail), passages(head, 2)], 5, hear);
    return textOf(words);
  };
  t.is(await kept('the river, and then', 'And then she', 'the river. And then she left'), 'the river,');
  t.is(await kept('one two five', 'five nine', 'one two five five nine'), 'one two five');
  t.is(await kept('1 2 5', '5 9', '1 2 55 9'), '1 2 5');
  t.is(await kept('no no no', 'no no', 'no no no no no'), 'no no no');
  t.is(await kept('the river, and then', 'she left'), 'the river, and then');
  t.is(await kept('mind the gap', 'mind the gap'), 'mind the gap');
});

test('segments are sentences, or with speakers their turns, named in order of appearance', (t) => {
  const words = spoken('Ask Dr. Lee first. Then call. Fine, thanks.');
  t.deepEqual(
    segmented(words).map(({ text, speaker }) => [text, speaker]),
    [
      ['Ask Dr. Lee first.', null],
      ['Then call.', null],
      ['Fine, thanks.', null],
    ],
  );
  const turns = [
    { start: 0, end: 2.3, speaker: 7 },
    { start: 2.5, end: 3.3, speaker: 2 },
  ];
  t.like(segmented(words, turns), [
    { text: 'Ask Dr. Lee first. Then call.', speaker: 'SPEAKER_00', start: 0 },
    { text: 'Fine, thanks.', speaker: 'SPEAKER_01', end: 3.3 },
  ]);
});

test('with speakers, words have one even where no turn was found', (t) => {
  t.like(segmented(spoken('Quite so.'), []), [{ text: 'Quite so.', speaker: 'SPEAKER_00' }]);
});

test('subtitles have their formats, and words stay text in them', (t) => {
  const transcript = {
    seconds: 4000,
    segments: segmented(spoken('A <b> & c --> d.', 3599.5), [{ start: 3599, end: 3602, speaker: 0 }]),
  };
  t.is(toSrt(transcript), '1\n00:59:59,500 --> 01:00:01,850\n[SPEAKER_00]\nA ‹b› & c --› d.\n\n');
  t.is(toVtt(transcript), 'WEBVTT\n\n00:59:59.500 --> 01:00:01.850\n<v SPEAKER_00>A &lt;b&gt; &amp; c --&gt; d.\n\n');
  t.deepEqual(
    [toSrt, toVtt].map((write) => write({ seconds: 1, segments: [] })),
    ['', 'WEBVTT\n\n'],
  );
});

test('cues hold every word once, on at most two lines of 42 and for at most 7 s, without overlap', (t) => {
  const word = fc.tuple(
    fc.stringMatching(/^[A-Za-z]{1,14}[,.]?$/),
    fc.integer({ min: 0, max: 1500 }),
    fc.integer({ min: 50, max: 900 }),
  );
  const seconds = (clock) => Date.parse(`1970-01-01T${clock}Z`) / 1000;
  const check = (drawn) => {
    let end = 0;
    const words = drawn.map(([text, pause, length]) => ({
      text: ` ${text}`,
      start: end + pause / 1000,
      end: (end += (pause + length) / 1000),
      confidence: 1,
    }));
    const cues = toVtt({ seconds: end, segments: segmented(words) })
      .trim()
      .split('\n\n')
      .slice(1)
      .map((block) => {
        const [times, ...lines] = block.split('\n');
        return { times: times.split(' --> ').map(seconds), lines };
      });
    const isReadable = ({ times: [from, to], lines }, at) =>
      lines.length <= 2 &&
      lines.every(({ length }) => length <= 42) &&
      from < to &&
      to - from <= 7.001 &&
      from >= (cues[at - 1]?.times[1] ?? 0);
    return cues.every(isReadable) && cues.flatMap(({ lines }) => lines).join(' ') === textOf(words);
  };
  holds(t, fc.property(fc.array(word, { maxLength: 120, size: 'max' }), check));
});
