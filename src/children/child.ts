import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Socket } from 'node:net';
import { basename } from 'node:path';
import { withRemedy } from '../engine/missing-libraries.js';
import { MessageReader, openingOf, type Message } from './messages.js';

export interface Program {
  path: string;
  /** These follow the two caps. */
  args?: string[];
  memoryBytes: number;
  /** Processor time for each job, in whole seconds. */
  processorSeconds: number;
  /** Time on the clock for each job, and for starting. */
  clockSeconds: number;
}

/** No child could be had, or the one that had the job failed on it: it threw, crashed or passed a cap. */
export class ChildError extends Error {
  override readonly name = 'ChildError';

  constructor(
    readonly reason: 'unavailable' | 'failed',
    message: string,
  ) {
    super(message);
  }
}

/** All that a child gets of our environment, which may hold secrets. */
const PASSED_VARIABLES = ['LD_LIBRARY_PATH', 'ESPEAK_DATA_PATH'];

/** One running program that is built on native/child. It keeps Node alive only while a reply is awaited. */
export class Child {
  /** Rejects if the program does not start. */
  readonly ready: Promise<unknown>;
  readonly ended: Promise<void>;
  readonly #program: Program;
  readonly #process: ChildProcessWithoutNullStreams;
  #awaited?: { resolve: (reply: Message) => void; reject: (error: Error) => void; timer: NodeJS.Timeout };
  #started = false;
  /** Why it ended, where we know better than its exit status. It writes to stderr only while starting. */
  #cause = '';

  constructor(program: Program) {
    this.#program = program;
    const caps = [String(program.memoryBytes), String(program.processorSeconds)];
    const child = spawn(program.path, [...caps, ...(program.args ?? [])], {
      env: Object.fromEntries(PASSED_VARIABLES.map((name) => [name, process.env[name]])),
      cwd: '/',
    });
    this.#process = child;
    child.on('error', (error) => (this.#cause = error.message));
    this.ended = new Promise((resolve) => {
      child.on('close', (code, signal) => {
        this.#reportEnd(signal === 'SIGPROF' ? 'out of processor time' : (signal ?? `exit code ${String(code)}`));
        resolve();
      });
    });
    const reader = new MessageReader(program.memoryBytes, (reply) => {
      this.#started = true;
      this.#takeAwaited()?.resolve(reply);
    });
    child.stdout.on('data', (piece: Buffer) => {
      try {
        reader.push(piece);
      } catch {
        this.kill('it sent a broken reply');
      }
    });
    child.stderr.on('data', (text: Buffer) => (this.#cause ||= text.toString().trim()));
    // A broken pipe means that the child has died, which 'close' reports.
    child.stdin.on('error', () => undefined);
    child.unref();
    for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Socket).unref();
    this.ready = this.#nextReply();
  }

  /** One at a time, once it is ready. */
  async ask(request: Message): Promise<Message> {
    const { stdin } = this.#process;
    stdin.cork();
    stdin.write(openingOf(request));
    stdin.write(request.body);
    stdin.uncork();
    const reply = await this.#nextReply();
    const { failure } = reply.header as { failure?: string };
    if (failure !== undefined) throw new ChildError('failed', `${basename(this.#program.path)} failed: ${failure}.`);
    return reply;
  }

  get alive(): boolean {
    return !this.#process.killed && this.#process.exitCode === null && this.#process.signalCode === null;
  }

  kill(cause: string): void {
    this.#cause ||= cause;
    // So that Node stays until `ended` settles.
    this.#process.ref();
    for (const pipe of [this.#process.stdout, this.#process.stderr]) pipe.destroy();
    this.#process.kill('SIGKILL');
  }

  #nextReply(): Promise<Message> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.kill('out of time');
      }, this.#program.clockSeconds * 1000);
      this.#awaited = { resolve, reject, timer };
    });
  }

  #takeAwaited() {
    const awaited = this.#awaited;
    this.#awaited = undefined;
    clearTimeout(awaited?.timer);
    return awaited;
  }

  #reportEnd(status: string): void {
    const [reason, event] = this.#started
      ? (['failed', 'stopped'] as const)
      : (['unavailable', 'did not start'] as const);
    const message = `${basename(this.#program.path)} ${event}: ${withRemedy(this.#cause || status)}.`;
    this.#takeAwaited()?.reject(new ChildError(reason, message));
  }
}
