export default {
  files: ['test/**/*.test.js'],
  require: ['./test/support/finish.js'],
  // A test file may load the models, which take every core and over a gigabyte.
  concurrency: 1,
  workerThreads: false,
  timeout: '10m',
};
