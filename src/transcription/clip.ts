import { samplesOf, shifted, type Span, within } from '../audio/spans.js';
import { RECOGNITION_RATE } from '../engine/types.js';

export type SpeechFinder = (samples: Float32Array) => Promise<Span[] | undefined>;

/** Some audio, and where its speech lies. That is worked out only if it is asked for, which clear speech never needs. */
export class Clip {
  readonly seconds: number;
  private found: Promise<Span[]> | undefined;

  constructor(
    readonly samples: Float32Array,
    private readonly findSpeech: SpeechFinder,
    public knownSpeech?: Span[],
  ) {
    this.seconds = samples.length / RECOGNITION_RATE;
  }

  /** If speech cannot be told from the rest, all of the clip counts. */
  speech(): Promise<Span[]> {
    const find = async () =>
      (this.knownSpeech ??= (await this.findSpeech(this.samples)) ?? [{ start: 0, end: this.seconds }]);
    return (this.found ??= find());
  }

  /** The span must lie within the clip. */
  slice(span: Span): Clip {
    const speech = this.knownSpeech && within(this.knownSpeech, span).map((part) => shifted(part, -span.start));
    return new Clip(samplesOf(this.samples, span), this.findSpeech, speech);
  }

  withSpeech(speech: Span[]): Clip {
    return new Clip(this.samples, this.findSpeech, speech);
  }

  withSamples(samples: Float32Array): Clip {
    return new Clip(samples, this.findSpeech, this.knownSpeech);
  }
}
