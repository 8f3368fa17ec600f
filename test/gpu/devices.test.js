import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'ava';
import { binaryPath } from '../../dist/engine/binaries.js';
import { surveyGpus } from '../../dist/engine/index.js';
import { findCuda } from '../../scripts/lib/cuda.js';
import { syrinx, temporaryFolder } from '../support/service.js';

const NO_GPU = { CUDA_VISIBLE_DEVICES: '' };
const { toolkit, obstacle } = surveyGpus();

test('without a GPU the processor is used, and the doctor says why and what to install', async (t) => {
  const { status, stdout } = await syrinx(['doctor'], { settings: NO_GPU });
  t.is(status, 0, stdout);
  t.regex(stdout, /^ok +device +cpu, /m);
  t.regex(stdout, /^off +GPU +.*(Install |offers no GPU)/m);
});

test('a service that is told to use a GPU does not start without one', async (t) => {
  const { status, stdout, stderr } = await syrinx(['serve'], { settings: { ...NO_GPU, SYRINX_DEVICE: 'cuda' } });
  t.is(status, 1);
  t.regex(stdout + stderr, /SYRINX_DEVICE\) is not available\. .*(driver|without CUDA)/);
});

test('of the compilers on the PATH, the build takes the first of release 12 or 13 that has cuBLAS', (t) => {
  const placeToolkit = (release, ...others) => {
    const folder = temporaryFolder();
    for (const file of ['bin/nvcc', ...others].map((name) => join(folder, name))) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, `#!/bin/sh\necho release ${release}`, { mode: 0o755 });
    }
    return join(folder, 'bin');
  };
  const bare = existsSync('/usr/include/cublasLt.h') ? [] : [placeToolkit('13.0')];
  const whole = placeToolkit('12.8', 'targets/x86_64-linux/include/cublasLt.h');
  const env = { PATH: [placeToolkit('11.8', 'include/cublasLt.h'), ...bare, whole].join(':') };
  t.is(findCuda({ developer: false, env }).nvcc, join(whole, 'nvcc'));

  const wrapper = placeToolkit('12.8');
  writeFileSync(join(wrapper, 'nvcc'), `#!/bin/sh\necho release 12.8; echo '#$ _HERE_=${whole}' >&2`);
  t.is(findCuda({ developer: false, env: { PATH: wrapper } }).nvcc, join(whole, 'nvcc'));
});

(findCuda({ developer: true }).nvcc ? test : test.skip)(
  "the CUDA build needs none of NVIDIA's libraries to load",
  (t) => {
    t.regex(toolkit, /^1[23]\.\d+$/);
    t.notRegex(spawnSync('ldd', [binaryPath('syrinx.node')], { encoding: 'utf8' }).stdout, /libcu(da|blas|dnn)/);
  },
);

(obstacle ? test.skip : test)('the op and model suite passes on the GPU', (t) => {
  const { status, stdout, stderr } = spawnSync(binaryPath('cuda-suite'), { encoding: 'utf8' });
  t.is(status, 0, stdout + stderr);
});
