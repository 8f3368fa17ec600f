import type { ModelLibrary } from '../models/library.js';
import type { Installable } from '../models/manifest.js';

export interface Download {
  state: 'running' | 'failed';
  /** From 0 to 1. */
  progress: number;
  error: string | null;
}

/** The downloads that an operator has started in this process. One that has succeeded is forgotten. */
export class Downloads {
  private readonly states = new Map<string, Download>();

  /** `closing` stops them. What has arrived is kept, and the next download resumes from there. */
  constructor(
    private readonly library: ModelLibrary,
    private readonly closing: AbortSignal,
  ) {}

  of(model: Installable): Download | undefined {
    return this.states.get(model.id);
  }

  /** Does nothing while the model's download is running. */
  start(model: Installable): void {
    if (this.of(model)?.state === 'running') return;
    const download: Download = { state: 'running', progress: 0, error: null };
    this.states.set(model.id, download);
    this.library.install(model, { signal: this.closing, onProgress: (_, done) => (download.progress = done) }).then(
      () => this.states.delete(model.id),
      (error: unknown) => Object.assign(download, { state: 'failed', error: (error as Error).message }),
    );
  }
}
