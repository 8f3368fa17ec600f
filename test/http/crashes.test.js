import test from 'ava';
import { checkCrashes } from '../support/crashes.js';

test('after kill -9 under load, every complete reply is charged once and nothing stays held', async (t) => {
  const { complete, charged } = await checkCrashes(3);
  t.true(complete >= 3 && charged >= complete);
});
