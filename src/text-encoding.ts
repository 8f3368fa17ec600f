const ENCODING_BY_MARK: Record<string, string> = { efbb: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

/** Decodes text by its byte order mark, else its stated charset, else as UTF-8. Throws on bytes that do not fit. */
export function decodeText(bytes: Buffer, charset = ''): string {
  const encoding = ENCODING_BY_MARK[bytes.toString('hex', 0, 2)] ?? (charset || 'utf-8');
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}
