import test from 'ava';

/** Declares tests that run in order, each of which also fails on any fault that its visitors met. */
export const stepsOf =
  (...visitors) =>
  (title, step) =>
    test.serial(title, async (t) => {
      const takeFaults = () => visitors.flatMap((visitor) => visitor.takeFaults());
      t.teardown(takeFaults);
      await step(t);
      t.deepEqual(takeFaults(), []);
    });
