import type { Span } from '../audio/spans.js';

/** During speech, the segmenter judges new audio together with this much of what came before. */
export const CONTEXT_SECONDS = 4;
/** Enough to tell that nobody has begun to speak, which is most of the work. */
export const GLANCE_SECONDS = 2;
/** How often it looks for the start of speech. */
export const IDLE_STEP_SECONDS = 0.25;
const SHORTEST_STEP_SECONDS = 0.04;
const LONGEST_STEP_SECONDS = 0.5;
/** Anything shorter is a click, or the end of speech that has been dealt with. */
const SHORTEST_SPEECH_SECONDS = 0.12;

export interface Edge {
  kind: 'start' | 'end';
  at: number;
}

/** Finds where speech starts and ends, from the segmenter's overlapping views of a stream. */
export class Endpointer {
  /** While someone speaks: the last moment at which they were heard. */
  private lastSpeech: number | undefined;
  /** Speech before this has been dealt with. */
  private spentUntil = 0;

  /** Speech ends when it has been followed by `silenceSeconds` without any. */
  constructor(public silenceSeconds: number) {}

  /** Takes the speech in a view that reaches to `until`. Starts and ends alternate, over all calls. */
  observe(spans: readonly Span[], until: number): Edge[] {
    const edges: Edge[] = [];
    const endIfSilentUntil = (moment: number) => {
      if (this.lastSpeech === undefined || moment - this.lastSpeech < this.silenceSeconds) return;
      edges.push({ kind: 'end', at: this.lastSpeech });
      this.restart(this.lastSpeech + SHORTEST_SPEECH_SECONDS);
    };
    for (const span of spans) {
      endIfSilentUntil(span.start);
      if (this.lastSpeech === undefined) {
        if (!this.isNew(span)) continue;
        edges.push({ kind: 'start', at: Math.max(span.start, this.spentUntil) });
      }
      this.lastSpeech = Math.max(this.lastSpeech ?? 0, span.end);
    }
    endIfSilentUntil(until);
    return edges;
  }

  /** Whether this would start speech. */
  isNew({ start, end }: Span): boolean {
    return end - Math.max(start, this.spentUntil) >= SHORTEST_SPEECH_SECONDS;
  }

  /** When to look again after a view that reached to `until`. Speech cannot end before its silence has passed. */
  nextLook(until: number): number {
    if (this.lastSpeech === undefined) return until + IDLE_STEP_SECONDS;
    const step = this.lastSpeech + this.silenceSeconds - until;
    return until + Math.min(Math.max(step, SHORTEST_STEP_SECONDS), LONGEST_STEP_SECONDS);
  }

  /** Forgets the speech before a moment. */
  restart(at: number): void {
    this.lastSpeech = undefined;
    this.spentUntil = at;
  }
}
