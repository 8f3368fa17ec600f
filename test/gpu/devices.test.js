import { spawnSync } from 'node:child_process';
import test from 'ava';
import { binaryPath } from '../../dist/engine/binaries.js';
import { surveyGpus } from '../../dist/engine/index.js';
import { findCuda } from '../../scripts/lib/cuda.js';
import { syrinx } from '../support/service.js';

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
