import { useEffect, useEffectEvent } from 'react';

/** Often enough to mark a short word, for a third of the work of drawing every frame. */
const TICK_MS = 50;

export function useTicks(isActive: boolean, draw: () => void): void {
  const onTick = useEffectEvent(draw);
  useEffect(() => {
    if (!isActive) return;
    const timer = setInterval(() => onTick(), TICK_MS);
    return () => clearInterval(timer);
  }, [isActive]);
}
