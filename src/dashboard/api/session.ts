import { createContext, use } from 'react';
import { SESSION_PATH } from './cache.js';
import { api } from './client.js';
import type { Session } from './types.js';

export type SignedIn = { [Part in 'user' | 'organisation']: NonNullable<Session[Part]> };

export const SignedInContext = createContext<SignedIn | null>(null);

/** Roles only decide what is shown. The service decides what is allowed. */
export function useSession() {
  const { user, organisation } = use(SignedInContext) as SignedIn;
  return { user, organisation, isAdmin: user.role !== 'member', isOperator: user.role === 'operator' };
}

/** Names the person to whom the rest of the tab's storage belongs, such as the text that they have typed. */
const HOLDER = 'holder';

/** Whether someone was signed in in this tab, and did not sign out. */
export const wasSignedIn = () => sessionStorage.getItem(HOLDER) !== null;

/** Nothing of the last person's stays in the page. It never resolves. */
function loadAfresh(): Promise<never> {
  location.reload();
  return new Promise(() => undefined);
}

/** Tabs share the cookie, so any reply may name someone other than the last one did. */
export async function fetchSession(): Promise<Session> {
  const session = await api.get<Session>(SESSION_PATH);
  const holder = sessionStorage.getItem(HOLDER);
  if (!session.user || session.user.id === holder) return session;
  sessionStorage.clear();
  sessionStorage.setItem(HOLDER, session.user.id);
  return holder === null ? session : loadAfresh();
}

export async function signIn(route: string, fields: object, destination = '/'): Promise<never> {
  await api.post(`/v1/auth/${route}`, fields);
  history.replaceState(null, '', destination);
  return loadAfresh();
}

export async function signOut(): Promise<never> {
  await api.post('/v1/auth/sign-out');
  sessionStorage.clear();
  history.replaceState(null, '', '/');
  return loadAfresh();
}
