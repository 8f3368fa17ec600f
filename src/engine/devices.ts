import { GIGABYTE } from '../numbers.js';
import { Jobs } from './jobs.js';
import { freeGpuBytes, leaveGpu, surveyGpus } from './native.js';
import type { DeviceOptions } from './types.js';

/** The default models, Whisper small beside them, and room to work. */
const LEAST_GPU_BYTES = 3 * GIGABYTE;

export interface Devices {
  /** Each GPU in use, or else the processor. */
  open: { gpu?: number; jobs: Jobs }[];
  /** Why GPUs are not used, and what would help. */
  declined: string[];
}

/** A card that a language model has filled is no use, and a service that waits for it would not start. */
function requireRoom(gpu: number, limit = Infinity): void {
  const room = Math.min(freeGpuBytes(gpu), limit);
  if (room >= LEAST_GPU_BYTES) return;
  const gigabytes = (bytes: number) => `${(bytes / GIGABYTE).toFixed(1)} GB`;
  throw new Error(`it has ${gigabytes(room)} for us, and the default models need ${gigabytes(LEAST_GPU_BYTES)}`);
}

function openGpus({ device = 'auto', threads, gpuMemoryBytes }: DeviceOptions): Devices {
  const { obstacle, gpus } = surveyGpus();
  if (obstacle) return { open: [], declined: [obstacle] };

  const chosen = device.split(':')[1];
  const devices: Devices = { open: [], declined: [] };
  for (const gpu of chosen === undefined ? Array(gpus).keys() : [Number(chosen)]) {
    try {
      if (gpu >= gpus) throw new Error(`the last is GPU ${gpus - 1}`);
      if (device === 'auto') requireRoom(gpu, gpuMemoryBytes);
      devices.open.push({ gpu, jobs: new Jobs({ threads, gpu, gpuMemoryBytes }) });
    } catch (error) {
      leaveGpu(gpu);
      devices.declined.push(`GPU ${gpu} cannot be used: ${(error as Error).message}.`);
    }
  }
  return devices;
}

/** `auto` takes what GPUs it can, and otherwise the processor. `cuda` takes all that it names, or throws. */
export function openDevices(options: DeviceOptions): Devices {
  const { device = 'auto', threads } = options;
  const { open, declined } = device === 'cpu' ? { open: [], declined: [] } : openGpus(options);
  if (device !== 'auto' && declined.length > 0) {
    for (const { jobs } of open) jobs.close();
    throw new Error(`The device "${device}" (SYRINX_DEVICE) is not available. ${declined.join(' ')}`);
  }
  return { open: open.length > 0 ? open : [{ jobs: new Jobs({ threads }) }], declined };
}
