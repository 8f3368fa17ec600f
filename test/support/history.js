import { randomBytes } from 'node:crypto';
import pino from 'pino';
import { Archive } from '../../dist/history/archive.js';

export const READER = { keyId: 'key', organisationId: 'org_owner', scopes: [] };

/** An archive on a manager's store. `add` stores the owner's generations, one of each size. */
export function archiveOf({ store, settings }) {
  const warnings = [];
  const clock = { aheadMs: 0 };
  const log = pino({}, { write: (line) => warnings.push(JSON.parse(line).msg) });
  const archive = new Archive(store, settings, log, () => Date.now() + clock.aheadMs);
  async function add(...sizes) {
    const described = { requestId: 'req', model: 'm', voice: 'v', text: 'Ça\0va', format: 'pcm', seconds: 1 };
    for (const size of sizes) {
      archive.add({ ...described, keyId: 'key', organisationId: 'org_owner', audio: randomBytes(size) });
    }
    await archive.drain();
  }
  return { archive, warnings, clock, add };
}
