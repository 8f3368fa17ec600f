// The tests that need the object store run in one process, since it takes nearly 20 s to start.
import './with-files/archive.js';
import './with-files/transfer.js';
import './with-files/replicas.js';
