import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ServiceError } from '../errors.js';
import type { ProgressListener } from '../progress.js';
import type { Settings } from '../settings/index.js';
import { hashOf, sizeOf } from './files.js';
import { checksumOf, filesOf, type Installable, type ModelFile } from './manifest.js';

export interface InstallOptions {
  signal?: AbortSignal;
  onProgress?: ProgressListener;
}

export class DownloadError extends Error {
  override readonly name = 'DownloadError';
}

/** The models on this machine's disk. */
export class ModelLibrary {
  constructor(private readonly settings: Pick<Settings, 'modelsDirectory' | 'cacheDirectory' | 'hubUrl'>) {}

  directoryOf(model: Installable): string {
    return join(this.settings.modelsDirectory, model.id);
  }

  /** Named after the model's contents, so that a new revision never meets weights converted from an old one. */
  cacheDirectoryOf(model: Installable): string {
    const hash = createHash('sha256');
    for (const file of filesOf(model)) hash.update(checksumOf(file).value);
    return join(this.settings.cacheDirectory, `${model.id}-${hash.digest('hex').slice(0, 12)}`);
  }

  /** The files that are absent or of the wrong size. It reads none of them, so every start can afford it. */
  async missingFiles(model: Installable): Promise<ModelFile[]> {
    const files = filesOf(model);
    const sizes = await Promise.all(files.map((file) => sizeOf(join(this.directoryOf(model), file.path))));
    return files.filter((file, index) => sizes[index] !== file.size);
  }

  async isInstalled(model: Installable): Promise<boolean> {
    return (await this.missingFiles(model)).length === 0;
  }

  async requireInstalled(model: Installable): Promise<void> {
    if (await this.isInstalled(model)) return;
    const remedy = `Run "syrinx models pull ${model.id}" on the server.`;
    throw new ServiceError('service_unavailable', `The model ${model.id} is not installed. ${remedy}`);
  }

  /** The files that are missing or have the wrong checksum. */
  async faultyFiles(model: Installable): Promise<ModelFile[]> {
    const missing = await this.missingFiles(model);
    const faulty = [];
    for (const file of filesOf(model)) {
      const path = join(this.directoryOf(model), file.path);
      const { algorithm, value } = checksumOf(file);
      if (missing.includes(file) || (await hashOf(path, algorithm)) !== value) faulty.push(file);
    }
    return faulty;
  }

  /** Fetches what is missing. A complete folder is neither written to nor checked against the hub. */
  async install(model: Installable, options: InstallOptions = {}): Promise<void> {
    await this.pull(model, () => this.missingFiles(model), options);
  }

  /** Fetches what is missing or damaged, and drops the converted weights, which may carry the damage. */
  async repair(model: Installable, options: InstallOptions = {}): Promise<void> {
    await this.pull(model, () => this.faultyFiles(model), options);
    await rm(this.cacheDirectoryOf(model), { recursive: true, force: true });
  }

  private async pull(model: Installable, wanted: () => Promise<ModelFile[]>, options: InstallOptions): Promise<void> {
    if ((await wanted()).length === 0) return;
    const directory = this.directoryOf(model);
    // Most starts download nothing, and need not wait for the HTTP client to load.
    const { pull } = await import('./pull.js');
    try {
      await pull({ model, directory, wanted, hubUrl: this.settings.hubUrl, ...options });
    } catch (cause) {
      options.signal?.throwIfAborted();
      throw new DownloadError(
        `Could not download ${model.id} into ${directory}: ${(cause as Error).message.trim()}.\n` +
          'Try again to resume, set HF_ENDPOINT to a mirror, or set SYRINX_MODELS_DIR to a folder filled elsewhere.',
        { cause },
      );
    }
  }
}
