// Builds what a package ships ready made: the compiled TypeScript and the dashboard.
import { buildTypeScript } from './lib/build.js';
import { installToolsInGlobalGitClone } from './lib/git-install.js';
import { main } from './lib/shell.js';

main(() => {
  installToolsInGlobalGitClone();
  buildTypeScript();
});
