import { readFile } from 'node:fs/promises';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Load } from '../admission/capacity.js';
import type { EngineDescription } from '../engine/types.js';
import { measurements } from '../measurements.js';
import { PACKAGE } from '../package.js';

/** Where the gauges are read, at each scrape. */
interface Sources {
  load: () => Load;
  gpus: () => EngineDescription['gpus'];
  sockets: () => number;
  isReady: () => boolean;
}

const URGENCIES = ['live', 'short', 'bulk'] as const;
const CALLS = ['listening', 'speaking'] as const;

const JOB_BUCKETS = [0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120];
const FIRST_AUDIO_BUCKETS = [0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.75, 1, 2, 5, 15];
const REQUEST_BUCKETS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];

/** Gauges that are named like counters, which Prometheus's own linter refuses. Each is the sum of another. */
const MISNAMED = ['nodejs_active_handles_total', 'nodejs_active_requests_total', 'nodejs_active_resources_total'];

/** A child may end between being listed and being read. */
const readProc = (path: string) => readFile(`/proc/${path}`, 'utf8').catch(() => '');

async function childrenMemoryBytes(): Promise<number> {
  const pids = (await readProc(`self/task/${process.pid}/children`)).split(' ').filter(Boolean);
  const statuses = await Promise.all(pids.map((pid) => readProc(`${pid}/status`)));
  return statuses.reduce((sum, status) => sum + 1024 * Number(/VmRSS:\s*(\d+)/.exec(status)?.[1] ?? 0), 0);
}

/** Prometheus metrics. Every label comes from a fixed set, never from a caller, so the series are bounded. */
export class Metrics {
  readonly registry = new Registry();
  private readonly requests = new Counter(
    this.define('requests_total', 'Requests that have ended', 'method', 'route', 'status'),
  );
  private readonly errors = new Counter(this.define('errors_total', 'Refusals and failures', 'route', 'code'));
  private readonly durations = new Histogram({
    ...this.define('request_duration_seconds', 'Time that a successful request took', 'method', 'route'),
    buckets: REQUEST_BUCKETS,
  });

  constructor(sources: Sources) {
    // The default would wake an idle service a hundred times a second.
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 50 });
    for (const name of MISNAMED) this.registry.removeSingleMetric(name);
    this.followWork();
    this.followLoad(sources.load);
    this.followGpus(sources.gpus);
    this.gauge('sockets', 'Open WebSockets and Wyoming connections', sources.sockets);
    this.gauge('ready', '1 while /health/ready gives 200', () => Number(sources.isReady()));
    this.gauge('children_resident_memory_bytes', 'Memory of the decoders and phonemizers', childrenMemoryBytes);
    new Gauge(this.define('build_info', 'The release', 'version')).set({ version: PACKAGE.version }, 1);
  }

  countRequest(method: string, route: string, status: number, seconds: number): void {
    this.requests.inc({ method, route, status });
    // Refusals are quick and sockets are long, and either would hide what the work takes.
    if (status >= 200 && status < 400) this.durations.observe({ method, route }, seconds);
  }

  countError(route: string, code: string): void {
    this.errors.inc({ route, code });
  }

  private followWork(): void {
    const jobs = (name: string, help: string) =>
      new Histogram({ ...this.define(name, help, 'family', 'urgency'), buckets: JOB_BUCKETS });
    const waited = jobs('job_wait_seconds', 'Time that a job was queued for the engine');
    const computed = jobs('job_compute_seconds', 'Time of the whole engine that a job took');
    measurements.on('job', (job, { waitedSeconds, computedSeconds }) => {
      waited.observe(job, waitedSeconds);
      computed.observe(job, computedSeconds);
    });

    const firstAudio = new Histogram({
      ...this.define('first_audio_seconds', 'Time from the first text of a stream to its first audio', 'model'),
      buckets: FIRST_AUDIO_BUCKETS,
    });
    measurements.on('firstAudio', (model, seconds) => {
      firstAudio.observe({ model }, seconds);
    });

    const audio = new Counter(this.define('audio_seconds_total', 'Audio delivered or transcribed', 'task', 'model'));
    measurements.on('charge', ({ task, model }, seconds) => {
      audio.inc({ task, model }, seconds);
    });
  }

  private followLoad(load: () => Load): void {
    const each = (label: string, bounds: readonly (keyof Load)[]) => {
      return (name: string, help: string, figure: keyof Load['live']) =>
        new Gauge({
          ...this.define(name, help, label),
          collect() {
            for (const bound of bounds) this.set({ [label]: bound }, load()[bound][figure]);
          },
        });
    };
    const queues = each('urgency', URGENCIES);
    queues('queue_requests', 'Requests that are waiting or running', 'requests');
    queues('queue_seconds', 'Their estimated work, in time of the whole engine', 'held');
    queues('queue_limit_seconds', 'The work past which requests are refused', 'limit');
    const calls = each('direction', CALLS);
    calls('call_load', 'The share of the engine that calls on sockets take', 'held');
    calls('call_load_limit', 'The share past which new calls are refused', 'limit');
    this.gauge('upload_memory_bytes', 'Uploads in progress, with their decoded audio', () => load().memory.held);
    this.gauge('upload_memory_limit_bytes', 'The size past which uploads are refused', () => load().memory.limit);
  }

  private followGpus(gpus: Sources['gpus']): void {
    new Gauge({
      ...this.define('gpu_memory_bytes', 'Weights and working memory on each GPU', 'gpu'),
      collect() {
        for (const { index, heldBytes } of gpus()) this.set({ gpu: index }, heldBytes);
      },
    });
  }

  private gauge(name: string, help: string, read: () => number | Promise<number>): void {
    new Gauge({
      ...this.define(name, help),
      async collect() {
        this.set(await read());
      },
    });
  }

  private define(name: string, help: string, ...labelNames: string[]) {
    return { name: `syrinx_${name}`, help: `${help}.`, labelNames, registers: [this.registry] };
  }
}
