import { SYNTHESIS_RATE } from '#server/engine/types.js';

/** Puts a header before the service's bare samples, without which no browser plays them. */
export function asWav(samples: Blob): Blob {
  const longs = (...values: number[]) => Uint32Array.from(values);
  const shorts = (...values: number[]) => Uint16Array.from(values);
  const [integers, channels, bytesPerSample] = [1, 1, 2];
  const format = [
    shorts(integers, channels),
    longs(SYNTHESIS_RATE, SYNTHESIS_RATE * bytesPerSample),
    shorts(bytesPerSample, bytesPerSample * 8),
  ];
  return new Blob(
    ['RIFF', longs(36 + samples.size), 'WAVEfmt ', longs(16), ...format, 'data', longs(samples.size), samples],
    {
      type: 'audio/wav',
    },
  );
}
