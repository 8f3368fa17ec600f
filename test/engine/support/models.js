import { Engine } from '../../../dist/engine/index.js';
import { Catalogue } from '../../../dist/models/catalogue.js';
import { ModelLibrary } from '../../../dist/models/library.js';
import { readSettings } from '../../../dist/settings/index.js';
import { joined } from '../../support/audio.js';

const library = new ModelLibrary(readSettings());
const manifestOf = (family) => new Catalogue().models.find((model) => model.family === family);

export const VOICES = manifestOf('kokoro').voices.map(({ id }) => id);

export const FOX = {
  text: 'The quick brown fox jumps over the lazy dog.',
  phonemes: 'ðə kwˈɪk bɹˈWn fˈɑks ʤˈʌmps ˈOvəɹ ðə lˈAzi dˈɔɡ.',
};
export const GREETING = 'ɡˈʊd mˈɔɹnɪŋ.';
/** About half a minute of speech. */
export const MONOLOGUE = Array(10).fill(FOX.phonemes).join(' ');

/** Where the service keeps a family's files and its converted weights. */
export const foldersOf = (family) => ({
  directory: library.directoryOf(manifestOf(family)),
  cacheDirectory: library.cacheDirectoryOf(manifestOf(family)),
});

export function load(engine, family, options) {
  const method = family === 'parakeet' ? 'loadRecognizer' : 'loadSynthesizer';
  return engine[method](family, { ...foldersOf(family), ...options });
}

/** An engine that closes when the test ends. */
export function engineFor(t, options) {
  const engine = new Engine(options);
  t.teardown(() => engine.close());
  return engine;
}

export const utterance = (phonemes, fields) => ({ phonemes, voice: 'af_heart', speed: 1, ...fields });

export async function piecesOf(audio) {
  const pieces = [];
  for await (const piece of audio) pieces.push(piece);
  return pieces;
}

export const wholeOf = async (audio) => joined(...(await piecesOf(audio)));

export const textOf = (tokens) => tokens.map(({ text }) => text).join('');
