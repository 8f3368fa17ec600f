import { createRequire } from 'node:module';
import { binaryPath } from './binaries.js';
import { withRemedy } from './missing-libraries.js';

/** The addon's exports. Each caller states the part that it uses. */
export function loadAddon(): unknown {
  try {
    return createRequire(import.meta.url)(binaryPath('syrinx.node'));
  } catch (cause) {
    const reason = (cause as Error).message.split('\n')[0] ?? '';
    throw new Error(`The native engine did not load: ${withRemedy(reason)}.`, { cause });
  }
}
