import { succeeded, until } from './service.js';

/** Calls the service with one key. */
export class Client {
  constructor(service, key = service.key) {
    this.service = service;
    this.key = key;
    // The service's own calls, with another key.
    this.speech = Object.create(service, { key: { value: key } });
  }

  /** `route` is a method and a path. */
  send(route, body, headers) {
    const [method, path] = route.split(' ');
    return this.speech.fetch(path, { method, headers, body: body && JSON.stringify(body) });
  }

  /** The JSON reply to a request that must succeed. */
  async call(route, body) {
    const response = await succeeded(this.send(route, body));
    return response.status === 204 ? undefined : response.json();
  }

  /** A client with a new key of an organisation. `id` and `organisation` say which. */
  async newKey(organisation, fields) {
    const { key, id } = await this.call(`POST /v1/admin/organisations/${organisation}/keys`, {
      name: 'Key',
      ...fields,
    });
    return Object.assign(new Client(this.service, key), { id, organisation });
  }

  /** A client with a key of a new, prepaid organisation. */
  async newCustomer({ balance, key, ...fields } = {}) {
    const { id } = await this.call('POST /v1/admin/organisations', { name: 'Customer', ...fields });
    if (balance) await this.call(`POST /v1/admin/organisations/${id}/top-ups`, { amount: balance, reference: 'first' });
    return this.newKey(id, key);
  }

  /** Every item of a paged list. */
  async all(path, limit = 200) {
    const items = [];
    for (let cursor = ''; ;) {
      const { data, next } = await this.call(`GET ${path}?limit=${limit}${cursor}`);
      items.push(...data);
      if (next === null) return items;
      cursor = `&before=${next}`;
    }
  }

  async chargesOf({ organisation }) {
    return (await this.all(`/v1/admin/organisations/${organisation}/ledger`)).filter(({ kind }) => kind === 'charge');
  }

  /** Waits for the charge of a request that was cut short. */
  firstChargeOf(customer) {
    return until(async () => (await this.chargesOf(customer)).at(-1));
  }
}

/** Checks a refusal's status and envelope, and gives its error and headers. */
export async function assertRefusal(t, pending, status, code) {
  const response = await pending;
  const { error } = await response.json();
  t.like(
    { status: response.status, error },
    { status, error: { code, request_id: response.headers.get('x-request-id') } },
  );
  if (status === 429) {
    t.true(Number.isInteger(error.retry_after) && error.retry_after > 0);
    t.is(response.headers.get('retry-after'), String(error.retry_after));
  }
  return { ...error, headers: response.headers };
}
