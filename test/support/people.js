import { fetch } from 'undici';
import { Client } from './accounts.js';
import { Peer } from './sockets.js';

export const PASSWORD = 'correct horse battery';

export const tokenIn = (link) => new URL(link.trim()).hash.slice(1);

/** Calls the service as its own pages do: with cookies, and no key. A header that is null is left out. */
export class Browser extends Client {
  cookies = new Map();

  constructor(service, { url = service.url, headers, dispatcher } = {}) {
    super(service, null);
    Object.assign(this, { url, headers });
    this.speech.fetch = async (path, options = {}) => {
      const response = await fetch(url + path, { ...options, dispatcher, headers: this.#headers(options.headers) });
      for (const line of response.headers.getSetCookie()) {
        const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
        if (value) this.cookies.set(name, value);
        else this.cookies.delete(name);
      }
      return response;
    };
  }

  #headers(given) {
    const cookie = [...this.cookies].map((pair) => pair.join('=')).join('; ');
    const all = Object.entries({ cookie, origin: this.url, ...this.headers, ...given });
    return Object.fromEntries(all.filter(([, value]) => value !== null));
  }

  open(path, headers) {
    return Peer.open(this, path, { headers: this.#headers(headers) });
  }

  /** Another browser that holds the same cookies. */
  copy() {
    return Object.assign(new Browser(this.service, this), { cookies: new Map(this.cookies) });
  }

  signIn(email, password = PASSWORD) {
    return this.send('POST /v1/auth/sign-in', { email, password });
  }
}

let people = 0;

/** A browser in which a new member of the organisation is signed in. `id`, `email` and `organisation` say who. */
export async function newPerson(inviter, organisation, role) {
  const email = `${role}${++people}@example.com`;
  const { token } = await inviter.call(`POST /v1/admin/organisations/${organisation}/invites`, { email, role });
  const browser = new Browser(inviter.service);
  const { user } = await browser.call('POST /v1/auth/join', { token, name: 'Someone', password: PASSWORD });
  return Object.assign(browser, { id: user.id, email, organisation });
}
