import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { ApiError } from './errors.js';

export const SESSION_PATH = '/v1/auth/session';

/** A session that has ended elsewhere brings back the sign-in screen. */
function noticeSignOut(error: Error): void {
  if (!(error instanceof ApiError) || error.code !== 'unauthorized') return;
  void cache.invalidateQueries({ queryKey: [SESSION_PATH] });
}

export const cache: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({
    onError: noticeSignOut,
    // Most changes show in several places, such as a list, the balance and the audit log.
    onSuccess: () => void cache.invalidateQueries(),
  }),
  defaultOptions: {
    // A browser may call itself offline and still reach a service on its own network.
    queries: { networkMode: 'always', retry: false, staleTime: 2000 },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});
