import { ffmpeg } from '../test/support/audio.js';

export const SENTENCES = [
  'Your parcel left our depot this morning and should reach you by noon.',
  'Thanks for calling.',
  'The committee met twice in March, but could not agree on where the new bridge should stand.',
  'Would you like me to move the appointment to Friday?',
  'Heavy rain is expected along the coast, so allow extra time if you are driving home tonight.',
  'She closed the book, turned off the lamp, and listened to the wind.',
  'Press the green button to continue.',
  'Nobody in the village could remember a summer as long, as dry or as quiet as that one.',
];

/** Whole sentences, as many as fit. */
export function textOf(characters) {
  let text = SENTENCES[0];
  for (let index = 1; ; index++) {
    const longer = `${text} ${SENTENCES[index % SENTENCES.length]}`;
    if (longer.length > characters) return text;
    text = longer;
  }
}

/** Recordings of the service's own speech, each made once. */
export class Recordings {
  #made = new Map();
  #speech;

  constructor(service) {
    this.service = service;
  }

  /** 16 kHz WAV, or MP3 where that would pass the upload limit. Thirty minutes come to 36 MB. */
  async of(seconds) {
    if (!this.#made.has(seconds)) {
      this.#speech ??= await this.service.say(SENTENCES.join(' '));
      const [extension, ...codec] = seconds > 1500 ? ['mp3', '-b:a', '160k', '-compression_level', 9] : ['wav'];
      const loop = ['-af', `aloop=-1:${(this.#speech.length - 44) >> 1}`, '-t', seconds, '-ar', 16_000];
      const bytes = await ffmpeg(['-i', 'pipe:0', ...loop, '-f', extension, ...codec], { input: this.#speech });
      this.#made.set(seconds, { name: `a.${extension}`, seconds, bytes });
    }
    return this.#made.get(seconds);
  }
}
