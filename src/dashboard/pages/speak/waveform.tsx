import { useElementSize } from '@mantine/hooks';
import { memo } from 'react';

const HEIGHT = 56;
const BAR_PITCH = 4;

/** `peaks` grows in place while audio arrives, so `count` tells when to draw again. */
export const Waveform = memo(function Waveform({ peaks, count }: { peaks: number[]; count: number }) {
  const { ref, width } = useElementSize<HTMLDivElement>();
  const barCount = Math.floor(width / BAR_PITCH);
  const bars = Array.from({ length: barCount }, (_, bar) => {
    const first = Math.floor((bar * count) / barCount);
    return Math.max(0, ...peaks.slice(first, first + Math.ceil(count / barCount)));
  });
  const scale = (HEIGHT - BAR_PITCH) / Math.max(...bars, 0.1);
  const strokes = bars.map((peak, bar) => `M${(bar + 0.5) * BAR_PITCH} ${(HEIGHT - peak * scale) / 2}v${peak * scale}`);
  return (
    <div ref={ref}>
      <svg width="100%" height={HEIGHT} display="block">
        <path d={strokes.join('')} stroke="currentColor" strokeWidth={2.5} strokeLinecap="round" />
      </svg>
    </div>
  );
});
