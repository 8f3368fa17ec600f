import { hash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import test from 'ava';
import { ModelLibrary } from '../../dist/models/library.js';
import { Supply } from '../../dist/models/supply.js';
import { temporaryFolder, until } from '../support/service.js';

const WEIGHTS = Buffer.from('weights');
const files = [{ path: 'model.bin', size: WEIGHTS.length, sha256: hash('sha256', WEIGHTS) }];
const MODELS = Object.entries({ core: 'required', extra: 'setup', large: 'request' }).map(([id, install]) => ({
  id,
  install,
  sources: [{ type: 'hub', repository: id, revision: 'abc', files }],
}));
const [core, extra] = MODELS;

/** An empty models folder, and a hub that serves all but the optional model, which `answerExtra` deals with. */
async function setUp(t, answerExtra = (response) => response.end(WEIGHTS)) {
  const asked = [];
  const hub = createServer((request, response) => {
    asked.push(request.url.split('/')[1]);
    if (asked.at(-1) === extra.id) answerExtra(response);
    else response.end(WEIGHTS);
  });
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => hub.close().closeAllConnections());
  const hubUrl = `http://127.0.0.1:${hub.address().port}`;
  const library = new ModelLibrary({ modelsDirectory: temporaryFolder(), hubUrl });

  /** Does what a start does, and gives the faults that it would log. */
  async function start(supply = new Supply(library, MODELS)) {
    const faults = [];
    await supply.fetchRequired({});
    await supply.fetchOptional({}, ({ message }) => faults.push(message));
    return faults.join('\n');
  }
  return { library, asked, start };
}

test('a new folder gets the required and optional models, once', async (t) => {
  const { library, asked, start } = await setUp(t);
  t.is((await start()) + (await start()), '');
  t.deepEqual(asked, ['core', 'extra']);
  t.deepEqual(readdirSync(library.directoryOf(extra)), ['model.bin']);
});

test('an optional model stays due after a command that needed only another', async (t) => {
  const { library, asked, start } = await setUp(t);
  await new Supply(library, MODELS).fetchIfDue(core);
  t.deepEqual(asked, ['core']);
  await start();
  t.deepEqual(asked, ['core', 'extra']);
});

test('an optional model that fails is not tried again, unless it is asked for', async (t) => {
  const { library, asked, start } = await setUp(t, (response) => response.writeHead(403).end());
  t.regex(await start(), /Could not download extra.*403/);
  t.regex(await start(), /syrinx models pull extra/);
  t.deepEqual(asked, ['core', 'extra']);
  await t.throwsAsync(new Supply(library, MODELS).fetch(extra), { message: /403/ });
});

test('an optional model whose download was stopped is taken up again', async (t) => {
  let isSilent = true;
  const { library, asked, start } = await setUp(t, (response) => isSilent || response.end(WEIGHTS));
  const supply = new Supply(library, MODELS);
  const starting = start(supply);
  await until(() => asked.includes(extra.id));
  await supply.close();
  t.is(await starting, '');
  isSilent = false;
  t.is(await start(), '');
  t.true(await library.isInstalled(extra));
});

test('a folder filled elsewhere is taken as it is', async (t) => {
  const { library, asked, start } = await setUp(t);
  mkdirSync(library.directoryOf(core));
  writeFileSync(join(library.directoryOf(core), 'model.bin'), WEIGHTS);
  t.regex(await start(), /extra is not installed/);
  t.deepEqual(asked, []);
  t.deepEqual(readdirSync(join(library.directoryOf(core), '..')), ['core']);
});
