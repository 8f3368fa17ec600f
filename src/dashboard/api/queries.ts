import { useQuery, type UseQueryOptions } from '@tanstack/react-query';
import { api } from './client.js';
import type { Account, List, Model, Voice } from './types.js';

type Options<Reply, Data> = Omit<UseQueryOptions<Reply, Error, Data>, 'queryKey' | 'queryFn'>;

export const useApi = <Reply, Data = Reply>(path: string, options?: Options<Reply, Data>) =>
  useQuery({ queryKey: [path], queryFn: ({ signal }) => api.get<Reply>(path, signal), ...options });

export const useAccount = () => useApi<Account>('/v1/account');

/** Those of one task, or all. */
export const useModels = (task?: Model['task']) =>
  useApi<List<Model>, Model[]>('/v1/models', {
    select: ({ data }) => data.filter((model) => !task || model.task === task),
  });

const withoutAliases = ({ data }: List<Voice>) => data.filter(({ kind }) => kind !== 'alias');

/** Asks again for as long as a clone is enrolling. */
export const useVoices = () =>
  useApi<List<Voice>, Voice[]>('/v1/voices', {
    select: withoutAliases,
    refetchInterval: ({ state }) => state.data?.data.some((voice) => voice.state === 'enrolling') && 1500,
  });
