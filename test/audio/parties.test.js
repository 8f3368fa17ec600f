import test from 'ava';
import { amplified, audioFile, hiss, joined, levelOf, likeness, overlaid, RATE } from '../support/audio.js';
import { silence, speech } from '../support/audio.js';
import { decode } from '../support/decoding.js';

const agent = await speech('Good morning, you have reached the harbour office. How can I help you today?');
const caller = await speech('Hello, I would like to book a berth for two nights next week.', { voice: 'en-us+f3' });
const left = joined(agent, silence(caller.length / RATE));
const right = joined(silence(agent.length / RATE), caller);

const withHiss = (samples, seed) => overlaid(samples, hiss(samples.length / RATE, 0.001, seed));
const leaked = (own, other, decibels, delay = 0) => overlaid(own, joined(silence(delay), amplified(other, decibels)));
const decoded = async (channels, extension = 'wav') => decode(await audioFile(channels, extension), { parties: true });

const CALLS = {
  'a clean call': [[left, right]],
  'a call in MP3': [[left, right], 'mp3'],
  'a call in Opus': [[left, right], 'opus'],
  'a call with hiss and a quiet caller': [[withHiss(left, 1), withHiss(amplified(right, -20), 2)]],
  'a call where both talk at once': [[agent, joined(caller, silence((agent.length - caller.length) / RATE))]],
};

for (const [name, [channels, extension]] of Object.entries(CALLS)) {
  test(`${name} gives each party's channel`, async (t) => {
    const { parties, samples } = await decoded(channels, extension);
    t.is(parties.length, 2);
    for (const [index, party] of parties.entries()) {
      t.is(party.length, samples.length);
      t.true(likeness(party, channels[index]) > 0.95);
    }
  });
}

for (const [decibels, delay] of [
  [-20, 0],
  [-30, 0.2],
]) {
  test(`an echo at ${decibels} dB after ${delay} s is taken out of the other party's channel`, async (t) => {
    const { parties } = await decoded([leaked(left, right, decibels, delay), leaked(right, left, decibels, delay)]);
    t.is(levelOf(parties[1].subarray(0, agent.length - RATE / 2)), -Infinity);
    t.is(levelOf(parties[0].subarray(agent.length + RATE / 2)), -Infinity);
    t.true(likeness(parties[0], left) > 0.99 && likeness(parties[1], right) > 0.99);
  });
}

const both = overlaid(left, right);
const NOT_CALLS = {
  mono: [both],
  'the same sound on both channels': [both, both],
  'opposite phases': [both, both.map((sample) => -sample)],
  'two speakers panned apart': [leaked(left, right, -8), leaked(right, left, -8)],
  'two microphones in one room': [leaked(left, right, -8, 0.01), leaked(right, left, -8, 0.01)],
  'a silent channel': [both, silence(1)],
  'a channel of hiss': [both, hiss(both.length / RATE, 0.01)],
  'a channel of echo alone': [both, joined(silence(0.1), amplified(both, -25))],
  'three channels': [left, right, left],
};

for (const [name, channels] of Object.entries(NOT_CALLS)) {
  test(`there are no parties in ${name}`, async (t) => {
    t.is((await decoded(channels)).parties, undefined);
  });
}

test('asking for parties leaves the mix as it is, and they are not given unasked', async (t) => {
  const file = await audioFile([left, right], 'wav');
  const [plain, asked] = [await decode(file), await decode(file, { parties: true })];
  t.is(plain.parties, undefined);
  t.is(likeness(plain.samples, asked.samples).toFixed(9), '1.000000000');
  t.deepEqual(plain.framePowers, asked.framePowers);
});
