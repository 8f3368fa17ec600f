// Builds the native code, for "npm install" and for binding.gyp. Unlike set-up, it changes nothing outside the package.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { buildNative, compileNative } from './lib/build.js';
import { isGitClone } from './lib/git-install.js';
import { main, ROOT } from './lib/shell.js';
import { requireSystemPackages } from './lib/system.js';

main(() => {
  requireSystemPackages();
  if (process.argv.includes('--gyp')) {
    // node-gyp keeps a Makefile of its own in build/.
    compileNative({ developer: false, out: 'build/cmake' });
    cpSync(join(ROOT, 'build/cmake/Release'), join(ROOT, 'build/Release'), { recursive: true });
  } else if (!isGitClone) {
    buildNative({ developer: false });
  }
});
