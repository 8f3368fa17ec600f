/** These start first, so that no long file is left to run alone at the end. */
const isSlow = (file) => /\/test\/(transcription|dashboard|store|engine|http\/voices|service\/speech)/.test(file);

export default {
  files: ['test/**/*.test.js'],
  require: ['./test/support/finish.js'],
  // A test file may load the models, which take every core and over a gigabyte. scripts/test.js knows which can share.
  concurrency: 1,
  sortTestFiles: (a, b) => isSlow(b) - isSlow(a) || a.localeCompare(b),
  workerThreads: false,
  // For all running files to go without a result.
  timeout: '4m',
};
