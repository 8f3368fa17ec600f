import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { ApiError } from './errors.js';

export const SESSION_PATH = '/v1/auth/session';

/** A session that has ended brings back the sign-in screen, and a role that has changed takes its pages away. */
function noticeLostRights(error: Error): void {
  if (!(error instanceof ApiError) || (error.code !== 'unauthorized' && error.code !== 'forbidden')) return;
  void cache.invalidateQueries({ queryKey: [SESSION_PATH] });
}

export const cache: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error, { queryKey }) {
      if (queryKey[0] !== SESSION_PATH) noticeLostRights(error);
    },
  }),
  mutationCache: new MutationCache({
    onError: noticeLostRights,
    // Most changes show in several places, such as a list, the balance and the audit log.
    onSuccess: () => void cache.invalidateQueries(),
  }),
  defaultOptions: {
    // A browser may call itself offline and still reach a service on its own network.
    queries: { networkMode: 'always', retry: false, staleTime: 2000 },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});
