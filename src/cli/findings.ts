import { type EngineDescription, freeGpuBytes, surveyGpus } from '../engine/index.js';
import { GIGABYTE } from '../numbers.js';

export type Finding = [state: 'ok' | 'off' | 'FAILED', subject: string, detail: string];

const gigabytes = (bytes: number) => `${(bytes / GIGABYTE).toFixed(1)} GB`;

function examineLibraries(): Finding[] {
  const { toolkit, driver, cublas, cudnn } = surveyGpus();
  if (!driver) return [];
  const remedy = 'Convolutions and long attention are slower without it. Install cuDNN 9.15 or later, and build again.';
  return [
    ['ok', 'NVIDIA driver', `for CUDA ${driver}; the engine was built with ${toolkit}`],
    cublas ? ['ok', 'cuBLASLt', cublas] : ['off', 'cuBLASLt', 'It did not open.'],
    cudnn ? ['ok', 'cuDNN', cudnn] : ['off', 'cuDNN', remedy],
  ];
}

/** What the engine runs on, and why not on more. */
export function examineDevices(description: EngineDescription): Finding[] {
  const { device, threads, instructionSet, arithmetic, gpus, declined } = description;
  return [
    ['ok', 'device', `${device}, ${threads} thread${threads === 1 ? '' : 's'}, ${instructionSet}, ${arithmetic}`],
    ...gpus.map(({ index, name, limitBytes }): Finding => {
      const memory = `${gigabytes(freeGpuBytes(index))} free; the engine may take up to ${gigabytes(limitBytes)}`;
      return ['ok', `GPU ${index}`, `${name}, ${memory}`];
    }),
    ...declined.map((reason): Finding => ['off', 'GPU', reason]),
    ...examineLibraries(),
  ];
}
