// Builds against the newest supported oneDNN and FFmpeg, from conda-forge, and tests what depends on them.
// Usage, once "npm test" has set the checkout up: npm run check:libraries [-- <folder to work in>]
import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { announce, ask, main, ROOT, run } from '../lib/shell.js';
import { copySource, inWorkFolder, sayAndTranscribe } from './support.js';

const PACKAGES = ['onednn=3.*=omp*', 'ffmpeg=7'];

function copyCheckout(copy) {
  copySource(copy);
  cpSync(join(ROOT, 'dist'), join(copy, 'dist'), { recursive: true });
  mkdirSync(join(copy, 'build'), { recursive: true });
  for (const name of ['node_modules', 'build/clamav']) {
    rmSync(join(copy, name), { force: true });
    symlinkSync(join(ROOT, name), join(copy, name));
  }
}

/** A build that had found the system's libraries would pass too. */
function assertUses(prefix, binary, libraries) {
  const { stdout } = ask('ldd', [binary]);
  for (const library of libraries) assert(stdout.includes(`${prefix}/lib/${library}`), `No ${library} in:\n${stdout}`);
}

async function check(folder) {
  const [prefix, copy] = [join(folder, 'conda'), join(folder, 'syrinx')];
  announce(`Installing ${PACKAGES.join(' and ')}`);
  if (!existsSync(prefix)) run('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', ...PACKAGES]);
  console.log(readdirSync(join(prefix, 'conda-meta')).filter((name) => /^(onednn|ffmpeg)-/.test(name)));

  copyCheckout(copy);
  Object.assign(process.env, {
    CMAKE_PREFIX_PATH: prefix,
    CCACHE_BASEDIR: copy,
    // These libraries need a newer C++ library than the system's, which Node would load first.
    LDFLAGS: `-L${prefix}/lib -Wl,-rpath,${prefix}/lib`,
    LD_PRELOAD: `${prefix}/lib/libstdc++.so.6`,
    SYRINX_CACHE_DIR: join(folder, 'converted'),
  });
  const { compileNative } = await import(pathToFileURL(join(copy, 'scripts/lib/build.js')));
  compileNative({ developer: true, out: 'build', cuda: { options: () => ({}) } });
  const built = (name) => join(copy, 'build/Release', name);
  assertUses(prefix, built('syrinx.node'), ['libdnnl.so.3', 'libavformat.so.61']);
  assertUses(prefix, built('syrinx-decode'), ['libavformat.so.61']);

  announce('Testing');
  run(built('cpu-test'), []);
  run('npx', ['ava', 'test/audio', 'test/engine/instruction-sets.test.js'], { cwd: copy });
  sayAndTranscribe(join(copy, 'bin/syrinx.js'), ['wav', 'mp3', 'ogg', 'flac']);
  announce('All passed');
}

main(() => inWorkFolder(process.argv[2], check));
