import test from 'ava';
import fc from 'fast-check';
import { MessageReader, openingOf } from '../../dist/children/messages.js';
import { trials } from '../support/trials.js';

test('messages survive any cutting of the stream', (t) => {
  const message = fc.record({ header: fc.string({ unit: 'grapheme' }), body: fc.uint8Array() });
  const property = fc.property(fc.array(message), fc.integer({ min: 1, max: 60 }), (sent, size) => {
    const stream = Buffer.concat(sent.flatMap((each) => [openingOf(each), each.body]));
    const received = [];
    const reader = new MessageReader(1000, ({ header, body }) => received.push({ header, body: [...body] }));
    for (let start = 0; start < stream.length; start += size) reader.push(stream.subarray(start, start + size));
    return JSON.stringify(received) === JSON.stringify(sent.map(({ header, body }) => ({ header, body: [...body] })));
  });
  t.notThrows(() => fc.assert(property, trials(100)));
});

test('a length past the limit is refused before any of it is read', (t) => {
  const reader = new MessageReader(1000, () => t.fail());
  t.throws(() => reader.push(Buffer.alloc(8, 0xff)), { instanceOf: RangeError });
});
