import { readdirSync, readFileSync } from 'node:fs';
import test from 'ava';
import { Linter } from 'eslint';
import { layerRules, LAYERS } from '../eslint.layers.js';

const NATIVE = new URL('../native/', import.meta.url);

/** What each folder of native/ may include, beside its own headers. */
const NATIVE_LAYERS = {
  core: [],
  child: [],
  cpu: ['core'],
  cuda: ['core'],
  models: ['core'],
  audio: ['core', 'child'],
  phonemes: ['child'],
  scheduler: ['core'],
  addon: ['core', 'cpu', 'cuda', 'models', 'audio', 'scheduler'],
};
const TEST_FOLDERS = ['tests', 'fuzz'];

function wrongIncludes(path, source) {
  const [folder] = path.split('/');
  if (TEST_FOLDERS.includes(folder)) return [];
  if (!(folder in NATIVE_LAYERS)) return [`${path} is in no layer`];
  const refused = [...Object.keys(NATIVE_LAYERS), ...TEST_FOLDERS, '..'].filter(
    (other) => other !== folder && !NATIVE_LAYERS[folder].includes(other),
  );
  const isWrong = (header) =>
    refused.some((other) => header.startsWith(`${other}/`)) || (folder !== 'addon' && /^(napi|node_api)/.test(header));
  const headers = [...source.matchAll(/^\s*#\s*include\s*["<](.+?)[">]/gm)].map(([, header]) => header);
  return headers.filter(isWrong).map((header) => `${path} includes ${header}`);
}

test('each folder of native/ includes only the layers below it', (t) => {
  const paths = readdirSync(NATIVE, { recursive: true }).filter((path) => /\.(cpp|h|cu|cuh)$/.test(path));
  t.true(paths.includes('core/ops.h'));
  const wrong = paths.flatMap((path) => wrongIncludes(path, readFileSync(new URL(path, NATIVE), 'utf8')));
  t.deepEqual(wrong, []);
});

test('an include against the order is found', (t) => {
  for (const [path, line] of [
    ['core/ops.h', '#include "cpu/filter.h"'],
    ['models/kokoro/albert.cpp', '#include "cuda/device.h"'],
    ['models/mel.cpp', '#include "../cpu/filter.h"'],
    ['scheduler/job.h', '#include "models/families.h"'],
    ['audio/encoder.h', '#include <napi.h>'],
    ['unlisted/a.h', ''],
  ]) {
    t.is(wrongIncludes(path, line).length, 1, path);
  }
});

// ESLint applies these rules to the tree.
test('an import against the order is refused, and one with it is allowed', (t) => {
  const allows = (path, target) => new Linter().verify(`import '${target}';`, layerRules, path).length === 0;
  t.true(allows('src/speech/speak.ts', '../text/script.js'));
  t.true(allows('src/text/english/dates.ts', '../sounds/ipa.js'));
  t.true(allows('src/engine/jobs.ts', '../errors.js'));
  t.false(allows('src/text/script.ts', '../speech/speak.js'));
  t.false(allows('src/text/english/dates.ts', '../../server/body.js'));
  t.false(allows('src/errors.ts', './accounts/keys.js'));
  t.false(allows('src/unlisted/a.ts', '../engine/index.js'));
  t.false(allows('src/cli/main.ts', '../unlisted/a.js'));
  t.is(new Set(LAYERS).size, LAYERS.length);
});
