import { SYNTHESIS_RATE } from '#server/engine/types.js';

/** Time for the audio thread to take up a piece before it is due. */
const LEAD_SECONDS = 0.03;
const SAMPLES_PER_PEAK = SYNTHESIS_RATE / 100;

/** Plays the service's bare samples as they arrive, and keeps them so that they can be heard again. */
export class PcmPlayer {
  /** The loudest sample of each hundredth of a second. */
  readonly peaks: number[] = [];
  isPlaying = true;

  readonly #context = new AudioContext({ sampleRate: SYNTHESIS_RATE });
  readonly #pieces: { start: number; buffer: AudioBuffer }[] = [];
  #sounding: AudioBufferSourceNode[] = [];
  #samples = 0;
  #oddByte = new Uint8Array();
  #isComplete = false;
  /** The context's time at which the first sample is due. */
  #origin = 0;
  /** Where playback last started or stopped. */
  #mark = 0;

  get duration(): number {
    return this.#samples / SYNTHESIS_RATE;
  }

  get position(): number {
    if (!this.isPlaying) return this.#mark;
    return Math.min(Math.max(this.#context.currentTime - this.#origin, this.#mark), this.duration);
  }

  get hasEnded(): boolean {
    return this.#isComplete && this.position >= this.duration;
  }

  push(bytes: Uint8Array): void {
    const samples = this.#decode(bytes);
    if (samples.length === 0) return;
    const piece = { start: this.duration, buffer: this.#context.createBuffer(1, samples.length, SYNTHESIS_RATE) };
    piece.buffer.copyToChannel(samples, 0);
    this.#pieces.push(piece);
    for (const sample of samples) {
      const index = Math.floor(this.#samples++ / SAMPLES_PER_PEAK);
      this.peaks[index] = Math.max(this.peaks[index] ?? 0, Math.abs(sample));
    }
    if (!this.isPlaying) return;
    const hasRunDry = this.#origin + piece.start <= this.#context.currentTime;
    if (hasRunDry) this.#startAt(piece.start);
    this.#schedule(piece);
  }

  complete(): void {
    this.#isComplete = true;
  }

  play(): void {
    this.#startAt(this.hasEnded ? 0 : this.#mark);
    this.isPlaying = true;
    for (const piece of this.#pieces) this.#schedule(piece);
  }

  pause(): void {
    this.#mark = this.position;
    this.isPlaying = false;
    for (const source of this.#sounding.splice(0)) source.stop();
  }

  seek(position: number): void {
    const wasPlaying = this.isPlaying;
    this.pause();
    this.#mark = Math.min(position, this.duration);
    if (wasPlaying && !this.hasEnded) this.play();
  }

  close(): void {
    void this.#context.close();
  }

  /** The network may cut a sample in two. */
  #decode(bytes: Uint8Array) {
    const joined = new Uint8Array(this.#oddByte.length + bytes.length);
    joined.set(this.#oddByte);
    joined.set(bytes, this.#oddByte.length);
    const whole = new Int16Array(joined.buffer, 0, joined.length >> 1);
    this.#oddByte = joined.slice(whole.byteLength);
    return Float32Array.from(whole, (sample) => sample / 2 ** 15);
  }

  #startAt(position: number): void {
    this.#mark = position;
    // Pieces that started between two samples would be interpolated, and click where they meet.
    const origin = this.#context.currentTime + LEAD_SECONDS - position;
    this.#origin = Math.round(origin * SYNTHESIS_RATE) / SYNTHESIS_RATE;
  }

  #schedule({ start, buffer }: { start: number; buffer: AudioBuffer }): void {
    const skipped = Math.max(this.#mark - start, 0);
    if (skipped >= buffer.duration) return;
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#context.destination);
    source.start(this.#origin + start + skipped, skipped);
    this.#sounding.push(source);
  }
}
