/** A scanner is down or did not finish, so the upload has no verdict. The message is written for the operator. */
export class ScanError extends Error {
  override readonly name = 'ScanError';
}
