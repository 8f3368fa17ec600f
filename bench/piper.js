import { each, listenTo, median, timeMs } from './calls.js';
import { SENTENCES, textOf } from './inputs.js';
import { memoryMb } from './processes.js';

const VOICES = ['en_US-ljspeech-medium', 'en_GB-cori-high'];

export async function* piper({ service, sizes }) {
  for (const voice_id of VOICES) {
    const before = memoryMb(service);
    const firstMs = await timeMs(() => service.say('Yes.', { voice_id }));
    yield [voice_id, { first_use_ms: firstMs, added_mb: memoryMb(service) - before }];

    const heard = await each(SENTENCES, (text) => listenTo(service, text, { fields: { voice_id } }));
    const stalledMs = heard.reduce((sum, { stalledMs }) => sum + stalledMs, 0);
    yield [
      '  streams',
      { first_audio_ms: median(heard.map(({ firstAudioMs }) => firstAudioMs)), stalled_ms: stalledMs },
    ];

    const paragraph = textOf(sizes.paragraphCharacters);
    for (const [label, texts, callers] of [
      ['sentences', SENTENCES, 1],
      ['paragraphs', [paragraph, paragraph], 2],
    ]) {
      const ms = await timeMs(() =>
        each(texts, (text) => service.say(text, { voice_id, output_format: 'pcm' }), callers),
      );
      yield [`  ${label}, ${callers} at once`, { chars_per_s: (texts.join('').length / ms) * 1000 }];
    }
  }
}
