import { buffer } from 'node:stream/consumers';
import { StoredFiles } from '../store/files.js';
import type { Location, Store } from '../store/store.js';

/** The recordings behind cloned voices, as they were decoded: mono floats at 16 kHz. */
export class Recordings extends StoredFiles {
  constructor(store: Store, location: Location) {
    super(store, location, 'voices');
  }

  writeSamples(id: string, samples: Float32Array): Promise<void> {
    return this.write(id, Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength));
  }

  async readSamples(id: string): Promise<Float32Array> {
    return new Float32Array(new Uint8Array(await buffer(await this.read(id))).buffer);
  }
}
