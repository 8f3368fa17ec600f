import { useEffect, useState } from 'react';
import { useAbortable } from '../use-abortable.js';
import { record } from './record.js';

/** `seconds` is undefined while nothing is being recorded. The last file is withdrawn as soon as the next is begun. */
export function useRecorder(onChange: (file: File | undefined) => void, maxSeconds = Infinity) {
  const [seconds, setSeconds] = useState<number>();
  const { start, stop, error } = useAbortable(async (signal) => {
    let timer: number | undefined;
    const file = await record(signal, () => {
      const began = performance.now();
      onChange(undefined);
      setSeconds(0);
      timer = window.setInterval(() => setSeconds((performance.now() - began) / 1000), 200);
    });
    clearInterval(timer);
    setSeconds(undefined);
    onChange(file);
  });

  // A hidden tab's timers may be a second late.
  const isFull = seconds !== undefined && seconds > maxSeconds - 1.5;
  useEffect(() => {
    if (isFull) stop();
  }, [isFull, stop]);

  return { seconds, start, stop, error };
}
