// Builds the native code, for "npm install" and for binding.gyp. Unlike set-up, it changes nothing outside the package.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { buildNative, compileNative } from './lib/build.js';
import { main, ROOT } from './lib/shell.js';
import { howToInstall, missingSystemPackages } from './lib/system.js';

main(() => {
  const missing = missingSystemPackages({ developer: false });
  if (missing.length > 0) throw new Error(`${howToInstall(missing)}\nIn a clone, "npm run setup" does that for you.`);

  if (process.argv.includes('--gyp')) {
    // node-gyp keeps a Makefile of its own in build/.
    compileNative({ developer: false, out: 'build/cmake' });
    cpSync(join(ROOT, 'build/cmake/Release'), join(ROOT, 'build/Release'), { recursive: true });
  } else {
    buildNative({ developer: false });
  }
});
