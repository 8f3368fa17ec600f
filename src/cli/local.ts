import { NO_BILL } from '../admission/bill.js';
import { createCapacity } from '../admission/capacity.js';
import { Ticket } from '../admission/ticket.js';
import { readSettings } from '../settings.js';
import { Runtime } from '../speech/runtime.js';

const LOCAL_CALLER = { keyId: 'local', organisationId: 'local' };

/** Runs one request in this process, with no server, key or database. */
export async function runLocally(request: (runtime: Runtime, ticket: Ticket) => Promise<void>): Promise<void> {
  const settings = readSettings();
  const runtime = new Runtime(settings);
  const ticket = new Ticket(LOCAL_CALLER, createCapacity(settings), NO_BILL);
  try {
    await request(runtime, ticket);
  } finally {
    ticket.close();
    await runtime.close();
  }
}
