export const MIN_RECORDING_SECONDS = 5;
export const MAX_RECORDING_SECONDS = 60;
/** Less than a recording's least length, which leaves room for pauses. */
export const MIN_SPEECH_SECONDS = 3;

/** Why an enrolment can fail, and what its sender is told. */
export const FAILURES = {
  no_speech: 'The recording holds no speech.',
  too_short: `The recording is too short. It must last ${MIN_RECORDING_SECONDS} s, with ${MIN_SPEECH_SECONDS} s of speech apart from pauses.`,
  several_speakers: 'More than one person speaks in the recording.',
  internal_error: 'The service failed on this recording. Its log has the cause.',
} as const;

export type Failure = keyof typeof FAILURES;

/** The recording is at fault, so another attempt would fail too. */
export class UnfitRecording extends Error {
  override readonly name = 'UnfitRecording';

  constructor(readonly failure: Failure) {
    super(FAILURES[failure]);
  }
}
