import test from 'ava';
import fc from 'fast-check';
import { parseMix } from '../../dist/voices/mixes.js';

const SEEDED = { seed: 7 };

test('shares are in proportion to the weights, and add up to 1', (t) => {
  const weights = fc.array(fc.integer({ min: 1, max: 9999 }), { minLength: 1, maxLength: 8 });
  const holds = (hundredths) => {
    const total = hundredths.reduce((sum, weight) => sum + weight);
    const parts = parseMix(hundredths.map((weight, index) => `v${index}(${weight / 100})`).join('+'));
    return hundredths.every(
      (weight, index) => parts[index].id === `v${index}` && Math.abs(parts[index].share - weight / total) < 1e-12,
    );
  };
  t.notThrows(() => fc.assert(fc.property(weights, holds), SEEDED));
});

test('a mix that cannot be read is refused with the rule that it breaks', (t) => {
  for (const [mix, message] of [
    ['a+', /must look like/],
    ['a(2', /must look like/],
    ['a()+b', /weights such as/],
    ['a(1e999)+b', /weights such as/],
    ['a(0)+b(0)', /above 0/],
    ['a+'.repeat(100_000), /more than 8/],
  ]) {
    t.throws(() => parseMix(mix), { code: 'validation_error', message });
  }
});
