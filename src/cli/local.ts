import { NO_BILL } from '../admission/bill.js';
import { createCapacity } from '../admission/capacity.js';
import { Ticket } from '../admission/ticket.js';
import { Runtime } from '../runtime/runtime.js';
import { readSettings } from '../settings.js';
import { isCloneId, type VoiceSource } from '../voices/types.js';
import { showProgress } from './progress.js';

const LOCAL_CALLER = { keyId: 'local', organisationId: 'local' };

/** The owner's cloned voices. The database is opened only if one is asked for. */
const ownersClones = (runtime: Runtime): VoiceSource => ({
  list: () => Promise.resolve([]),
  find: async (id) => (isCloneId(id) ? (await import('./clones.js')).find(runtime, id) : undefined),
});

export async function withTicket<T>({ settings }: Runtime, request: (ticket: Ticket) => Promise<T>): Promise<T> {
  const ticket = new Ticket(LOCAL_CALLER, createCapacity(settings), NO_BILL);
  try {
    return await request(ticket);
  } finally {
    ticket.close();
  }
}

/** Runs speech work in this process, with no server or key. */
export async function runLocally(work: (runtime: Runtime, ticket: Ticket) => Promise<void>): Promise<void> {
  const onFault = (fault: unknown) => {
    console.error((fault as Error).message);
  };
  const runtime = new Runtime(readSettings(), { onProgress: showProgress(), onFault });
  runtime.voices.add(ownersClones(runtime));
  try {
    await withTicket(runtime, (ticket) => work(runtime, ticket));
  } finally {
    await runtime.close();
  }
}
