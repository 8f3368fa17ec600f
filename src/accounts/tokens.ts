import { hash, randomBytes } from 'node:crypto';

/** For a cookie or a link. */
export const generateToken = (): string => randomBytes(32).toString('base64url');

const MARK = 'token:';

/** Marked, so that a key is never taken for a session's token, nor the other way round. */
export const hashToken = (token: string): string => MARK + hash('sha256', token);

export const isTokenHash = (text: string): boolean => text.startsWith(MARK);
