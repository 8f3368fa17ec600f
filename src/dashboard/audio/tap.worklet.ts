// Runs on the audio thread, and posts what it hears as 16-bit samples, ten times a second.

declare const sampleRate: number;
declare function registerProcessor(name: string, processor: unknown): void;
declare const AudioWorkletProcessor: new () => { port: MessagePort };

class Tap extends AudioWorkletProcessor {
  readonly #block = new Int16Array(Math.round(sampleRate / 10));
  #filled = 0;

  process([channels]: Float32Array[][]): boolean {
    for (const sample of channels?.[0] ?? []) {
      this.#block[this.#filled++] = Math.max(-1, Math.min(sample, 1)) * (2 ** 15 - 1);
      if (this.#filled < this.#block.length) continue;
      this.port.postMessage(this.#block);
      this.#filled = 0;
    }
    return true;
  }
}

registerProcessor('tap', Tap);

export {};
