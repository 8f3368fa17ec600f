import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import { temporaryFolder } from '../support/service.js';

test('without apt, set-up stops before anything else and lists what to install', (t) => {
  const script = fileURLToPath(new URL('../../scripts/setup.js', import.meta.url));
  const { status, stderr } = spawnSync(process.execPath, [script], {
    env: { PATH: temporaryFolder() },
    encoding: 'utf8',
  });
  t.is(status, 1);
  t.regex(stderr, /g\+\+ .*libdnnl-dev.*SYRINX_SKIP_SYSTEM_PACKAGES=1/s);
  t.notRegex(stderr, /==>/);
});
