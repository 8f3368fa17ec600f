import { Admission, type Ticket } from '../admission/admission.js';
import { readSettings } from '../settings.js';
import { Runtime } from '../speech/runtime.js';

const LOCAL_CALLER = { keyId: 'local', organisationId: 'local' };

/** Runs one request in this process, with no server, key or database. */
export async function runLocally(request: (runtime: Runtime, ticket: Ticket) => Promise<void>): Promise<void> {
  const settings = readSettings();
  const runtime = new Runtime(settings);
  try {
    await new Admission(settings).admit(LOCAL_CALLER, (ticket) => request(runtime, ticket));
  } finally {
    await runtime.close();
  }
}
