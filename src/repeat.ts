/** Runs `task` again `pauseMs` after each run ends. The returned function stops that, and waits for a run under way. */
export function repeat(
  pauseMs: number,
  task: () => Promise<void>,
  onFailure: (error: unknown) => void,
): () => Promise<void> {
  let running = Promise.resolve();
  let isStopped = false;
  const timer = setTimeout(() => {
    running = task()
      .catch(onFailure)
      .finally(() => {
        if (!isStopped) timer.refresh();
      });
  }, pauseMs).unref();
  return () => {
    isStopped = true;
    clearTimeout(timer);
    return running;
  };
}
