import test from 'ava';
import { amplified, audioFile, hiss, joined, levelOf, likeness, overlaid, RATE } from '../support/audio.js';
import { silence, speech } from '../support/audio.js';
import { decode, near } from '../support/decoding.js';

const agent = await speech('Good morning, you have reached the harbour office. How can I help you today?');
const caller = await speech('Hello, I would like to book a berth for two nights next week.', { voice: 'en-us+f3' });
const quietFor = (samples) => new Float32Array(samples.length);
const withHiss = (samples, level, seed) => overlaid(samples, hiss(samples.length / RATE, level, seed));
const mix = async (channels, extension = 'wav') => (await decode(await audioFile(channels, extension))).samples;

function call(callerDecibels, agentTurns = 1) {
  const opening = joined(...Array(agentTurns).fill(agent));
  return [joined(opening, quietFor(caller)), joined(quietFor(opening), amplified(caller, callerDecibels))];
}

function bothAreHeard(t, samples, agentTurns = 1) {
  const callerTurn = samples.subarray(agentTurns * agent.length).subarray(0, caller.length);
  const agentTurn = samples.subarray(0, agent.length);
  near(t, levelOf(callerTurn), levelOf(agentTurn), 4, "the caller's level");
  t.true(likeness(callerTurn, caller) > 0.9);
  t.true(likeness(agentTurn, agent) > 0.9);
}

for (const extension of ['wav', 'mp3', 'opus']) {
  test(`a caller 20 dB quieter on the other channel is heard as well, in ${extension}`, async (t) => {
    bothAreHeard(t, await mix(call(-20), extension));
  });
}

test('the quiet speaker may be on either channel, with hiss on both', async (t) => {
  const channels = call(-20).map((channel, i) => withHiss(channel, 0.001, i + 1));
  bothAreHeard(t, await mix(channels.toReversed()));
});

test('a quiet speaker who first speaks after a minute is heard', async (t) => {
  bothAreHeard(t, await mix(call(-20, 14)), 14);
});

test('a quiet speaker who talks over the other is heard', async (t) => {
  const samples = await mix([agent, amplified(caller, -20)]);
  t.true(likeness(samples, agent) > 0.4 && likeness(samples, caller) > 0.4);
});

test('a channel of hiss is not raised', async (t) => {
  const noise = joined(silence(1), hiss(9, 0.005));
  const samples = await mix([agent, noise]);
  near(t, levelOf(samples.subarray(-RATE)), levelOf(noise.subarray(-RATE)) - 6, 0.5);
});

test('a channel of bleed is not raised', async (t) => {
  const bleed = withHiss(joined(silence(0.06), amplified(agent, -20)), 0.0003);
  t.true(likeness(await mix([agent, bleed]), agent) > 0.99);
});

test('opposite phases do not cancel', async (t) => {
  const inverted = agent.map((sample) => -sample);
  for (const samples of [await mix([agent, inverted]), await mix([agent, inverted, inverted, agent])]) {
    near(t, levelOf(samples), levelOf(agent), 0.1);
    t.true(likeness(samples, agent) > 0.999);
  }
});

test('a phase that turns midway does not cancel', async (t) => {
  const long = joined(...Array(9).fill(agent));
  const turned = long.map((sample, i) => (i < long.length / 2 ? sample : -sample));
  const samples = await mix([long, turned]);
  for (let start = 0; start < long.length; start += agent.length) {
    near(t, levelOf(samples.subarray(start, start + agent.length)), levelOf(agent), 1.5);
  }
});

test('ordinary stereo is the mean of its channels', async (t) => {
  const [first, second] = call(0).map((channel) => amplified(channel, -3));
  const [left, right] = [overlaid(first, amplified(second, -5)), overlaid(amplified(first, -5), second)];
  const samples = await mix([left, right]);
  t.true(samples.every((sample, i) => Math.abs(sample - (left[i] + right[i]) / 2) < 1e-4));
});
