import { buildNative, buildTypeScript, installNpmPackages } from './build.js';
import { run } from './shell.js';
import { installSystemPackages } from './system.js';

/** Takes a fresh clone to a working one, skipping each step that is already done. */
export function setUp({ developer, models }) {
  installSystemPackages({ developer });
  installNpmPackages();
  buildNative({ developer });
  buildTypeScript();
  if (models && developer) run(process.execPath, ['scripts/test-models.js']);
  if (models) run(process.execPath, ['bin/syrinx.js', 'models', 'pull']);
  if (models && developer) run(process.execPath, ['scripts/convert-models.js']);
}
