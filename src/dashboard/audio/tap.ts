import { openMicrophone } from './microphone.js';
import workletAddress from './tap.worklet.ts?worker&url';

/** The microphone's 16-bit samples, as messages on a port, until `signal` aborts. */
export async function tapMicrophone(signal: AbortSignal) {
  const stream = await openMicrophone(signal);
  // Firefox cannot take a microphone at any rate but the device's own.
  const context = new AudioContext();
  signal.addEventListener('abort', () => void context.close());
  await context.audioWorklet.addModule(workletAddress);
  const tap = new AudioWorkletNode(context, 'tap', {
    numberOfOutputs: 0,
    channelCount: 1,
    channelCountMode: 'explicit',
  });
  context.createMediaStreamSource(stream).connect(tap);
  return { sampleRate: context.sampleRate, port: tap.port };
}
