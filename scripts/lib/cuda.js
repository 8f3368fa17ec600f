import { existsSync, mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { announce, ask, ROOT, run } from './shell.js';

/** For a developer whose toolkit lacks them. */
const FETCHED_HEADERS = join(ROOT, 'build/nvidia/include');
const WHEELS = { 12: ['nvidia-cublas-cu12', 'nvidia-cudnn-cu12'], 13: ['nvidia-cublas==13.*', 'nvidia-cudnn-cu13'] };
const UNZIP_HEADERS = `
import glob, os, sys, zipfile
os.makedirs(sys.argv[2], exist_ok=True)
for wheel in map(zipfile.ZipFile, glob.glob(sys.argv[1] + '/*.whl')):
    for entry in [entry for entry in wheel.infolist() if entry.filename.endswith('.h')]:
        entry.filename = os.path.basename(entry.filename)
        wheel.extract(entry, sys.argv[2])
`;

const HOW_TO_INSTALL =
  'Add the CUDA repository from https://developer.nvidia.com/cuda-downloads, and as root run:\n\n' +
  '  apt-get install -y cuda-nvcc-13-0 cuda-nvrtc-13-0 libcublas-dev-13-0 libcudnn9-dev-cuda-13\n\n' +
  'The next "npm start" then builds for the GPU.';

function inScratch(work) {
  const scratch = mkdtempSync(join(tmpdir(), 'syrinx-cuda-'));
  try {
    return work(scratch);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** The second is WSL's. */
const hasGpu = () => ['/dev/nvidiactl', '/usr/lib/wsl/lib/libcuda.so.1'].some(existsSync);

/** The one on the PATH is often a script that runs the real one, which says where it lies. */
function inItsToolkit(nvcc) {
  const folder = /_HERE_=(.+)/.exec(ask(nvcc, ['--dryrun', '-c', 'any.cu']).stderr)?.[1];
  return realpathSync(folder ? join(folder, 'nvcc') : nvcc);
}

/** One without cuBLAS must not hide a whole toolkit that comes later. */
function findCompiler({ CUDA_HOME, PATH = '' }) {
  const folders = CUDA_HOME ? [`${CUDA_HOME}/bin`] : [...PATH.split(delimiter), '/usr/local/cuda/bin'];
  const compilers = folders
    .map((folder) => join(folder, 'nvcc'))
    .filter(existsSync)
    .map((nvcc) => ({ nvcc: inItsToolkit(nvcc), release: /release (\d+)/.exec(ask(nvcc, ['--version']).stdout)?.[1] }))
    .filter(({ release }) => release in WHEELS);
  return compilers.find(({ nvcc }) => findHeader('cublasLt.h', nvcc)) ?? compilers[0];
}

function findHeader(name, nvcc) {
  const { CUDNN_HOME } = process.env;
  const system = ['/usr/include', '/usr/include/x86_64-linux-gnu', '/usr/include/aarch64-linux-gnu'];
  const toolkit = ['', 'targets/x86_64-linux', 'targets/sbsa-linux'].map((part) =>
    join(nvcc, '../..', part, 'include'),
  );
  const folders = [...(CUDNN_HOME ? [`${CUDNN_HOME}/include`] : []), ...toolkit, ...system];
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

function fetchHeaders(release) {
  if (existsSync(join(FETCHED_HEADERS, 'cudnn_graph.h'))) return;
  announce("Taking the headers of cuBLAS and cuDNN from NVIDIA's Python packages");
  inScratch((scratch) => {
    run('python3', ['-m', 'pip', 'download', '-q', '--no-deps', `--dest=${scratch}`, ...WHEELS[release]]);
    run('python3', ['-c', UNZIP_HEADERS, scratch, FETCHED_HEADERS]);
  });
}

/** Each release of CUDA refuses compilers that are newer than it. */
const acceptsHostCompiler = (nvcc) =>
  inScratch((scratch) => {
    writeFileSync(join(scratch, 'trial.cu'), '');
    return ask(nvcc, ['--cuda', join(scratch, 'trial.cu'), '-o', join(scratch, 'trial.ii')]).ok;
  });

/**
 * What this machine has for building the CUDA back end. `fingerprint` changes when any of it does, and `options()`
 * gives CMake's. A developer's build compiles the back end wherever there is a compiler for it.
 */
export function findCuda({ developer, env = process.env }) {
  const { nvcc, release } = findCompiler(env) ?? {};
  const [cublas, cudnn] = ['cublasLt.h', 'cudnn_graph.h'].map((name) => nvcc && findHeader(name, nvcc));
  if (hasGpu() && !cublas) {
    console.error(`\nThis machine has an NVIDIA GPU, but no CUDA toolkit 12 or 13 with cuBLAS. ${HOW_TO_INSTALL}`);
  }

  function options() {
    // cmake-js drops an empty value, which would leave the last build's.
    const none = { SYRINX_NVCC: 'OFF', SYRINX_CUDNN: 'OFF', SYRINX_HEADERS: 'OFF' };
    if (!nvcc || !(cublas || developer)) return none;
    if (!acceptsHostCompiler(nvcc)) {
      const remedy = 'Set CUDA_HOME to a newer toolkit, such as /usr/local/cuda-13.0.';
      console.error(`\nBuilding without CUDA, since ${nvcc} does not work with this g++. ${remedy} ${HOW_TO_INSTALL}`);
      return none;
    }
    const fetches = developer && !(cublas && cudnn);
    if (fetches) fetchHeaders(release);
    const SYRINX_CUDNN = process.env.CUDNN_HOME || 'OFF';
    return { SYRINX_NVCC: nvcc, SYRINX_CUDNN, SYRINX_HEADERS: fetches ? FETCHED_HEADERS : 'OFF' };
  }
  const versionOf = (path) => path && `${path} ${statSync(path).mtimeMs}`;
  return { nvcc, fingerprint: [nvcc, cublas, cudnn].map(versionOf).join(), options };
}
