// Installs Syrinx outside the checkout, in each way that a user might, and uses it there.
// Usage, once "npm run setup" has run: npm run check:packages [-- --folder <to work in>] [<way>...]
import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { announce, main, ROOT, run } from '../lib/shell.js';
import { checkService } from './service.js';
import { copySource, inWorkFolder, sayAndTranscribe } from './support.js';

const WAYS = ['tarball', 'tarball-global', 'git', 'git-global'];

// Neither what "npm run" says of the checkout nor the user's own service may reach the installs.
const FOREIGN =
  /^(npm_(config_(local_|global_)?prefix|package_|lifecycle_)|SYRINX_(?!MODELS_DIR|CACHE_DIR|THREADS|SKIP))/;
for (const name of Object.keys(process.env)) if (FOREIGN.test(name)) delete process.env[name];
process.env.PATH = process.env.PATH.replace(/[^:]*node_modules\/\.bin:/g, '');

/** Each gives what to hand to "npm install". */
const SOURCES = {
  tarball(folder) {
    const { name, version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    run('npm', ['pack', '--loglevel=warn', '--pack-destination', folder]);
    return join(folder, `${name}-${version}.tgz`);
  },
  git(folder) {
    const repository = join(folder, 'repository');
    rmSync(repository, { recursive: true, force: true });
    copySource(repository);
    const identity = ['-c', 'user.name=Check', '-c', 'user.email=check@localhost', '-c', 'commit.gpgsign=false'];
    for (const args of ['init -q', 'add .', 'commit -q -m Check']) {
      run('git', [...identity, ...args.split(' ')], { cwd: repository });
    }
    return `git+${pathToFileURL(repository)}`;
  },
};

/** Gives the path of the `syrinx` command. */
function install(source, home, isGlobal) {
  rmSync(home, { recursive: true, force: true });
  mkdirSync(home);
  if (!isGlobal) writeFileSync(join(home, 'package.json'), JSON.stringify({ type: 'module' }));
  // With a compiler cache, each install then reuses the work of the first.
  const env = { CCACHE_BASEDIR: home, CCACHE_NOHASHDIR: '1' };
  const scope = isGlobal ? ['--global', '--prefix', home] : [];
  run('npm', ['install', '--no-audit', '--no-fund', '--loglevel=error', ...scope, source], { cwd: home, env });
  return join(home, isGlobal ? 'bin/syrinx' : 'node_modules/.bin/syrinx');
}

/** Compiles a program in the user's project, against nothing but what was installed there, and runs it. */
function checkProgram(cwd) {
  for (const name of ['@types/node', 'undici-types']) {
    const to = join(cwd, 'node_modules', name);
    if (!existsSync(to)) cpSync(join(ROOT, 'node_modules', name), to, { recursive: true });
  }
  cpSync(join(ROOT, 'test/embedded/consumer.ts'), join(cwd, 'consumer.ts'));
  run(join(ROOT, 'node_modules/.bin/tsc'), ['--strict', '--module', 'nodenext', 'consumer.ts'], { cwd });
  run(process.execPath, ['consumer.js'], { cwd });
  console.log('import: a program type-checks and runs');
}

main(() => {
  const { values, positionals } = parseArgs({ options: { folder: { type: 'string' } }, allowPositionals: true });
  for (const way of positionals) assert(WAYS.includes(way), `The ways are ${WAYS.join(', ')}.`);

  return inWorkFolder(values.folder, async (folder) => {
    const sources = {};
    for (const way of positionals.length > 0 ? positionals : WAYS) {
      announce(`Installing: ${way}`);
      const [kind, isGlobal] = way.split('-');
      const home = join(folder, way);
      const bin = install((sources[kind] ??= SOURCES[kind](folder)), home, isGlobal);

      process.env.SYRINX_DATA_DIR = join(home, 'data');
      sayAndTranscribe(bin, ['mp3'], { cwd: home });
      await checkService([bin, 'serve'], join(home, 'data'), home);
      if (!isGlobal) checkProgram(home);
    }
    announce('All passed');
  });
});
