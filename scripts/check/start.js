// Runs "npm start" in the checkout, with a data folder of its own, and uses the service.
import { join } from 'node:path';
import { main, ROOT } from '../lib/shell.js';
import { checkService } from './service.js';
import { inWorkFolder } from './support.js';

main(() => inWorkFolder(undefined, (folder) => checkService(['npm', 'start', '--silent'], join(folder, 'data'), ROOT)));
