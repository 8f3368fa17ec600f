import { useEffect, useRef } from 'react';

/** Playback never moves this far between two draws, so it has been sent there. */
const JUMP_SECONDS = 2;

function isInView(mark: HTMLElement, box: HTMLElement): boolean {
  const fromTop = mark.offsetTop - box.scrollTop;
  return fromTop >= 0 && fromTop + mark.offsetHeight <= box.clientHeight;
}

/** Gives the ref for a box that keeps its current word in view. A reader who scrolls away is left there until a seek. */
export function useFollowing(position: number) {
  const frame = useRef<HTMLDivElement>(null);
  const last = useRef<{ position: number; mark?: HTMLElement | null }>({ position });
  useEffect(() => {
    const box = frame.current;
    const mark = box?.querySelector<HTMLElement>('[aria-current]');
    const before = last.current;
    last.current = { position, mark };
    if (!box || !mark || isInView(mark, box)) return;
    const hasJumped = Math.abs(position - before.position) > JUMP_SECONDS;
    if (hasJumped || !before.mark || isInView(before.mark, box)) {
      box.scrollTo({ top: mark.offsetTop - box.clientHeight / 3 });
    }
  }, [position]);
  return frame;
}
