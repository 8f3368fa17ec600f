import { manageAsOwner } from '../../dist/management/owner.js';
import { readSettings } from '../../dist/settings.js';
import { openStore } from '../../dist/store/store.js';
import { temporaryFolder } from './service.js';

/** The owner's manager over a new database, which is closed when the test ends. */
export async function newManager(t, environment) {
  const settings = readSettings({ SYRINX_DATA_DIR: temporaryFolder(), ...environment });
  const store = await openStore(settings.dataDirectory);
  t.teardown(() => store.destroy());
  return manageAsOwner(store, settings, 'cli');
}
