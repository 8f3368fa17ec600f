// Starts a service and checks the Python clients against it. Give the Python that has requirements.txt installed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Service, syrinx, temporaryFolder } from '../support/service.js';

const [python = 'python3', ...names] = process.argv.slice(2);
const SYRINX_DATA_DIR = join(temporaryFolder(), 'data');
await syrinx(['keys', 'create', '--name', 'Wyoming'], { settings: { SYRINX_DATA_DIR } });
const service = await Service.start({
  SYRINX_DATA_DIR,
  SYRINX_MODEL_ALIASES: 'ink-whisper=parakeet-0.6b-v3',
  SYRINX_WYOMING_PORT: '0',
  SYRINX_WYOMING_KEY: 'Wyoming',
});
try {
  const { wyoming_url } = await service.logged(({ msg }) => msg === 'listening');
  const env = { ...process.env, BASE_URL: service.url, API_KEY: service.key, WYOMING_URL: wyoming_url };
  const script = join(import.meta.dirname, 'clients.py');
  [process.exitCode] = await once(spawn(python, [script, ...names], { env, stdio: 'inherit' }), 'close');
} finally {
  await service.stop();
}
