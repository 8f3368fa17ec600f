// Loads the models that the tests share. The first load converts them, which can take longer than a test may wait.
import { showProgress } from '../dist/cli/progress.js';
import { openSyrinx } from '../dist/index.js';

const syrinx = openSyrinx({ onProgress: showProgress() });
try {
  for (const model of ['tts', 'stt', 'whisper-small-v1']) await syrinx.load(model);
} finally {
  await syrinx.close();
}
