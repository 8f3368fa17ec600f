import { useMutation } from '@tanstack/react-query';
import { useCallback, useEffect, useRef } from 'react';

/** Work that the user starts and may stop. Its signal also aborts when it ends, starts again or the page is left. */
export function useAbortable<Result>(work: (signal: AbortSignal) => Promise<Result>) {
  const controller = useRef<AbortController>(null);
  const stop = useCallback(() => controller.current?.abort(), []);
  useEffect(() => stop, [stop]);

  const { mutate, isPending, data, error } = useMutation({
    async mutationFn(own: AbortController) {
      try {
        return await work(own.signal);
      } catch (failure) {
        if (own.signal.aborted) return undefined;
        throw failure;
      } finally {
        own.abort();
      }
    },
  });
  const start = () => {
    stop();
    mutate((controller.current = new AbortController()));
  };
  return { start, stop, isRunning: isPending, result: data, error };
}
