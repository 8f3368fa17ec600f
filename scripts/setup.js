import { setUp } from './lib/setup.js';
import { main } from './lib/shell.js';

// "npm start" leaves the models to the service, which answers its health checks while it downloads them.
main(() => setUp({ developer: false, models: !process.argv.includes('--no-models') }));
