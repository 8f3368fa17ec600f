import { setTimeout as sleep } from 'node:timers/promises';
import { createClone, deleteClone, getClone, listClones, type NewClone } from '../cloning/clones.js';
import { Enroller } from '../cloning/enroller.js';
import { findOrganisation, type Manager } from '../management/manager.js';
import { OWNER_ORGANISATION } from '../management/owner.js';
import { readSettings } from '../settings/index.js';
import { withInstallation } from '../store/store.js';
import { readInput } from './files.js';
import { runLocally } from './local.js';
import { manage } from './manage.js';
import { printJson, printRecords } from './table.js';

interface Within {
  org?: string;
}

export type CloneOptions = Omit<NewClone, 'file'> & Within;

const POLL_MS = 500;

/** Acts as a member of the organisation, since its voices are hidden from all others. */
function within<T>({ org = OWNER_ORGANISATION }: Within, work: (manager: Manager) => Promise<T>): Promise<T> {
  return manage(async (manager) => {
    const { id: organisationId } = await findOrganisation(manager, org);
    return work({ ...manager, actor: { ...manager.actor, organisationId } });
  });
}

/** Enrols the voice in this process, unless a running service takes it first. */
export async function create(path: string, options: CloneOptions): Promise<void> {
  const file = await readInput(path);
  await runLocally((_, runtime) =>
    within(options, async (manager) => {
      let voice = await createClone(manager, runtime, { ...options, file });
      const enroller = new Enroller(manager.store, runtime, {
        info: () => undefined,
        error: ({ err }) => runtime.options.onFault?.(err),
      });
      const onProgress = (fraction: number) => runtime.options.onProgress?.('Enrolling the voice', fraction);
      while (voice.state === 'enrolling') {
        await enroller.enrolOne(voice.id, new AbortController().signal, onProgress);
        voice = await getClone(manager, voice.id);
        if (voice.state === 'enrolling') await sleep(POLL_MS);
      }
      if (voice.failure) {
        await deleteClone(manager, voice.id);
        throw new Error(voice.failure.message);
      }
      if (voice.warning) console.error(voice.warning);
      console.log(voice.id);
    }),
  );
}

/** The owner's are only read: to make an installation for them would bar a restore or a move. */
export async function list(options: Within): Promise<void> {
  const clones = await (options.org === undefined
    ? withInstallation(readSettings(), (store) => listClones(store, OWNER_ORGANISATION))
    : within(options, ({ store, actor }) => listClones(store, actor.organisationId)));
  if (!clones?.length) return;
  console.log('\nCloned voices:');
  printRecords(clones, ['id', 'name', 'language', 'state']);
}

export async function show(id: string, options: Within): Promise<void> {
  printJson(await within(options, (manager) => getClone(manager, id)));
}

export const remove = (id: string, options: Within) => within(options, (manager) => deleteClone(manager, id));
