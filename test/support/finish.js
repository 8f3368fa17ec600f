import { registerCompletionHandler } from 'ava';

// A test that fails may leave a service or a socket open, and ava would wait for it until its timeout. Exiting also has
// service.js kill the services.
registerCompletionHandler(() => process.exit());
