import { createKey, DEFAULT_SCOPES } from '../accounts/keys.js';
import { ownerOrganisation } from '../accounts/owner.js';
import { readSettings } from '../settings.js';
import { openStore } from '../store/store.js';

export async function createOwnKey({ name }: { name: string }): Promise<void> {
  if (name.trim() === '') throw new Error('--name must not be blank.');
  const store = await openStore(readSettings().dataDirectory);
  try {
    const organisationId = await ownerOrganisation(store);
    console.log(await createKey(store, { organisationId, name, scopes: DEFAULT_SCOPES }));
  } finally {
    await store.destroy();
  }
}
