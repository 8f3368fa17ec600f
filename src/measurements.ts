import { EventEmitter } from 'node:events';

/** What the engine spent on one job, such as a sentence or a chunk of a recording. */
export interface JobTimes {
  /** While it could have run, but other work had the device. */
  waitedSeconds: number;
  /** Counting the whole device as one, so that a busy engine spends one second each second. */
  computedSeconds: number;
}

/** Figures from deep inside a request, for whoever keeps count. Those who report them need know nothing of metrics. */
export const measurements = new EventEmitter<{
  job: [job: { family: string; urgency: string }, times: JobTimes];
  firstAudio: [model: string, seconds: number];
  charge: [work: { task: string; model: string }, audioSeconds: number];
}>();
