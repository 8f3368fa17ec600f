// The session's cookie is the credential, so these are the same calls that a key would make.
import { refusalOf, unreachable } from './errors.js';

export type Query = Record<string, string | number | null | undefined>;

/** Leaves out the parameters that have no value. */
export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

/** Gives the response if it is a success, and otherwise throws the service's refusal. */
export async function request(method: string, path: string, json?: object, signal?: AbortSignal): Promise<Response> {
  const body = json && { body: JSON.stringify(json), headers: { 'Content-Type': 'application/json' } };
  const response = await fetch(path, { method, signal, ...body }).catch((error: unknown) => {
    throw signal?.aborted ? error : unreachable();
  });
  if (!response.ok) throw refusalOf(response.status, await response.text());
  return response;
}

const call =
  (method: string) =>
  async <Reply>(path: string, json?: object, signal?: AbortSignal): Promise<Reply> => {
    const response = await request(method, path, json, signal);
    return (response.status === 204 ? undefined : response.json()) as Reply;
  };

export const api = {
  get: <Reply>(path: string, signal?: AbortSignal) => call('GET')<Reply>(path, undefined, signal),
  post: call('POST'),
  put: call('PUT'),
  patch: call('PATCH'),
  delete: call('DELETE'),
};

export const organisationPath = (id: string) => `/v1/admin/organisations/${encodeURIComponent(id)}`;
export const historyAudioPath = (id: string) => `/v1/history/${id}/audio`;
