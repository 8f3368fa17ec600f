import { once } from 'node:events';
import { createReadStream, existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import test from 'ava';
import { Catalogue } from '../../dist/models/catalogue.js';
import { ModelLibrary } from '../../dist/models/library.js';
import { findPublished, publishedVoices } from '../../dist/piper/published.js';
import { piperOf, Shelf } from '../../dist/piper/shelf.js';
import { licenceIn } from '../../dist/piper/voice-file.js';
import { installedPath } from '../support/piper.js';
import { syrinx, temporaryFolder } from '../support/service.js';

const piper = piperOf(new Catalogue());
const ROOT = `/rhasspy/piper-voices/resolve/${piper.sources[0].revision}/`;
const SIZES = new Map(
  Object.values(JSON.parse(readFileSync(installedPath('voices.json'), 'utf8')))
    .flatMap(({ files }) => Object.entries(files))
    .map(([path, { size_bytes }]) => [path, size_bytes]),
);

/** Has the real files of the voices that are installed, and zeros of the right length for the other published ones. */
const hub = createServer((request, response) => {
  const path = decodeURIComponent(request.url).replace(ROOT, '');
  if (path !== 'voices.json' && !SIZES.has(path)) response.writeHead(404).end();
  else if (existsSync(installedPath(basename(path)))) createReadStream(installedPath(basename(path))).pipe(response);
  else response.end(Buffer.alloc(SIZES.get(path)));
});
await once(hub.listen(0, '127.0.0.1'), 'listening');
const hubUrl = `http://127.0.0.1:${hub.address().port}`;
test.after.always(() => hub.close().closeAllConnections());

const freshSettings = () => ({ HF_ENDPOINT: hubUrl, SYRINX_MODELS_DIR: temporaryFolder() });

test.serial('a voice is pulled by its name, checked against the index, and then found', async (t) => {
  const settings = freshSettings();
  const library = new ModelLibrary({
    modelsDirectory: settings.SYRINX_MODELS_DIR,
    cacheDirectory: temporaryFolder(),
    hubUrl,
  });
  const voices = await publishedVoices(piper, library);
  const john = findPublished(voices, 'EN-us-john-medium');
  await library.install(john.files);
  t.like(await new Shelf(piper, library, {}).list(), [{ voice: { id: 'en_US-john-medium', language: 'en-US' } }]);
  t.regex((await syrinx(['models', 'verify'], { settings })).stdout, /piper-v1\/en_US-john-medium: ok/);
  t.is(findPublished(voices, 'de-thorsten-low').id, 'de_DE-thorsten-low');
});

test.serial('a download that is not the published file is discarded', async (t) => {
  const settings = freshSettings();
  const { status, stderr } = await syrinx(['models', 'pull', 'pt_PT-tugão-medium'.normalize('NFD')], { settings });
  t.is(status, 1);
  t.regex(stderr, /pt_PT-tugão-medium\.onnx arrived with md5 \w+ instead of/);
  const kept = readdirSync(join(settings.SYRINX_MODELS_DIR, 'piper-v1'), { recursive: true });
  t.false(kept.some((name) => name.endsWith('.onnx')));
});

test.serial('a name that is not published gets those of its language, and all can be listed', async (t) => {
  const settings = freshSettings();
  const { status, stderr } = await syrinx(['models', 'pull', 'de_DE-thorsten'], { settings });
  t.is(status, 1);
  t.regex(stderr, /no published Piper voice "de_DE-thorsten".*de_DE-thorsten-medium/);
  t.regex((await syrinx(['voices', '--published'], { settings })).stdout, /en_GB-vctk-medium +English +109 +77 MB/);
});

test('a licence is read from a model card', (t) => {
  t.is(licenceIn('## Dataset\r\n\r\n* URL: https://example.com\r\n* License: CC BY 4.0 \r\n'), 'CC BY 4.0');
  t.is(licenceIn('* License:\n\n## Training'), null);
});
