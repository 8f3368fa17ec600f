import { ClonedVoices } from '../cloning/cloned-voices.js';
import { OWNER_ORGANISATION } from '../management/owner.js';
import type { Runtime } from '../runtime/runtime.js';
import { openStore } from '../store/store.js';

async function withClones<T>(runtime: Runtime, work: (clones: ClonedVoices) => Promise<T>): Promise<T> {
  const store = await openStore(runtime.settings);
  try {
    return await work(new ClonedVoices(store, runtime));
  } finally {
    await store.destroy();
  }
}

export const list = (runtime: Runtime) => withClones(runtime, (clones) => clones.list(OWNER_ORGANISATION));

export const find = (runtime: Runtime, id: string) =>
  withClones(runtime, (clones) => clones.find(id, OWNER_ORGANISATION));
