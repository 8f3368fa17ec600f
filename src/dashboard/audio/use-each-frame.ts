import { useEffect, useEffectEvent } from 'react';

export function useEachFrame(isActive: boolean, draw: () => void): void {
  const onFrame = useEffectEvent(draw);
  useEffect(() => {
    if (!isActive) return;
    let frame = requestAnimationFrame(function next() {
      onFrame();
      frame = requestAnimationFrame(next);
    });
    return () => cancelAnimationFrame(frame);
  }, [isActive]);
}
