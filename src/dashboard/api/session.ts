import { createContext, use } from 'react';
import { request } from './client.js';
import type { Session } from './types.js';

export type SignedIn = { [Part in 'user' | 'organisation']: NonNullable<Session[Part]> };

export const SignedInContext = createContext<SignedIn | null>(null);

/** Roles only decide what is shown. The service decides what is allowed. */
export function useSession() {
  const { user, organisation } = use(SignedInContext) as SignedIn;
  return { user, organisation, isAdmin: user.role !== 'member', isOperator: user.role === 'operator' };
}

/** Signs in or out, and loads the page afresh so that nothing of the last person's stays in it. It never resolves. */
export async function changeSession(action: string, fields?: object, destination = '/'): Promise<never> {
  await request('POST', `/v1/auth/${action}`, fields);
  sessionStorage.clear();
  history.replaceState(null, '', destination);
  location.reload();
  return new Promise(() => undefined);
}
