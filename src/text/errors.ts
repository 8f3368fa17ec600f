/** The text is in a script that the voice cannot speak. */
export class UnspeakableTextError extends Error {
  override readonly name = 'UnspeakableTextError';
}

/** A break or a pronunciation is malformed, or past its limit. */
export class InvalidTextError extends Error {
  override readonly name = 'InvalidTextError';
}
