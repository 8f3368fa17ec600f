import { existsSync } from 'node:fs';
import { NO_BILL } from '../admission/bill.js';
import { createCapacity } from '../admission/capacity.js';
import { Ticket } from '../admission/ticket.js';
import { Runtime, type RuntimeOptions } from '../runtime/runtime.js';
import type { Settings } from '../settings/index.js';
import { isCloneId, type VoiceSource } from '../voices/types.js';

export const LOCAL_CALLER = { keyId: 'local', organisationId: 'local' };

/** The owner's cloned voices. The database is opened only to find or list them. */
function ownersClones(runtime: Runtime): VoiceSource {
  const { cluster, dataDirectory } = runtime.settings;
  const clones = () => import('./owners-clones.js');
  return {
    list: async () => (cluster || existsSync(dataDirectory) ? (await clones()).list(runtime) : []),
    find: async (id) => (isCloneId(id) ? (await clones()).find(runtime, id) : undefined),
  };
}

/** A runtime for speech work with no server or key. */
export function openLocalRuntime(settings: Settings, options: RuntimeOptions): Runtime {
  const runtime = new Runtime(settings, options);
  runtime.voices.add(ownersClones(runtime));
  return runtime;
}

/** Nothing is billed, and no call is refused because of another. */
export const localTicket = ({ settings }: Runtime): Ticket =>
  new Ticket(LOCAL_CALLER, createCapacity(settings), NO_BILL);
