import { hash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '../../dist/settings/index.js';
import { temporaryFolder } from './service.js';

export const WEIGHTS = Buffer.alloc(100_000, 1);
const FILES = [{ path: 'model.onnx', size: WEIGHTS.length, sha256: hash('sha256', WEIGHTS) }];
const TINY = {
  ...{ id: 'tiny', name: 'Tiny', task: 'denoise', family: 'gtcrn', licence: 'MIT', credit: 'Nobody' },
  sources: [{ type: 'hub', repository: 'maker/tiny', revision: 'a'.repeat(40), files: FILES }],
};

/** The installed models, and one that is not. */
function modelsFolder() {
  const [folder, installed] = [temporaryFolder(), readSettings().modelsDirectory];
  for (const name of readdirSync(installed)) symlinkSync(join(installed, name), join(folder, name));
  writeFileSync(join(folder, 'tiny.json'), JSON.stringify(TINY));
  return folder;
}

/** Starts `hub`, and gives the settings of a service that would download the model `tiny` from it. */
export async function settingsWithTiny(hub) {
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  return { SYRINX_MODELS_DIR: modelsFolder(), HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}` };
}
