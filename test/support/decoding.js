import { AudioDecoder, AudioError } from '../../dist/audio/decoder.js';

const decoder = new AudioDecoder();

export const decode = (bytes, options) => decoder.decode(bytes, { maxSeconds: 1800, ...options });

export async function refused(t, reason, bytes, options) {
  const error = await t.throwsAsync(decode(bytes, options), { instanceOf: AudioError });
  t.is(error.reason, reason, error.message);
  return error;
}

export function near(t, actual, expected, tolerance, label = 'value') {
  t.true(Math.abs(actual - expected) <= tolerance, `${label} is ${actual}, not within ${tolerance} of ${expected}`);
}

/** A decoder of the test's own. */
export function decoderWith(t, options) {
  const own = new AudioDecoder(options);
  t.teardown(() => own.close());
  return own;
}
