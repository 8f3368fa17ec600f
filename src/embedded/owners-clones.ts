import { ClonedVoices } from '../cloning/cloned-voices.js';
import { OWNER_ORGANISATION } from '../management/owner.js';
import type { Runtime } from '../runtime/runtime.js';
import { withInstallation } from '../store/store.js';

const withClones = <T>(runtime: Runtime, work: (clones: ClonedVoices) => Promise<T>) =>
  withInstallation(runtime.settings, (store) => work(new ClonedVoices(store, runtime)));

export const list = async (runtime: Runtime) =>
  (await withClones(runtime, (clones) => clones.list(OWNER_ORGANISATION))) ?? [];

export const find = (runtime: Runtime, id: string) =>
  withClones(runtime, (clones) => clones.find(id, OWNER_ORGANISATION));
