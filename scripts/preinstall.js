// Runs before npm compiles anything, better-sqlite3 included, so that a missing compiler or library gets one message.
import { repairGlobalGitInstall } from './lib/git-install.js';
import { main } from './lib/shell.js';
import { requireSystemPackages } from './lib/system.js';

main(() => {
  requireSystemPackages();
  repairGlobalGitInstall();
});
