import { TLSSocket } from 'node:tls';
import { isWithin, parseAddress } from '../addresses.js';
import { ServiceError } from '../errors.js';
import { TOKEN_LIFE_MS, type Tokens } from '../management/sessions.js';
import type { Settings } from '../settings/index.js';
import type { Context } from './context.js';

// What is particular to callers who sign in: where they see the service, and their cookies.

/** What a trusted proxy says of the browser's own request. Of a chain of proxies, the first to write saw that. */
function forwarded(ctx: Context, { trustedProxies }: Settings, what: 'Host' | 'Proto'): string | undefined {
  const peer = parseAddress(ctx.socket.remoteAddress);
  if (!peer || !isWithin(peer, trustedProxies)) return undefined;
  return /[^\s,]+/.exec(ctx.get(`X-Forwarded-${what}`))?.[0].toLowerCase();
}

const isSecure = (ctx: Context, settings: Settings) =>
  ctx.socket instanceof TLSSocket || ['https', 'wss'].includes(forwarded(ctx, settings, 'Proto') ?? '');

const hostOf = (ctx: Context, settings: Settings) => forwarded(ctx, settings, 'Host') ?? ctx.get('Host').toLowerCase();

/** The origins that the service's own pages may have. A proxy that we were not told of may have added TLS. */
function ownOrigins(ctx: Context, settings: Settings): string[] {
  const host = hostOf(ctx, settings);
  const origins = [`https://${host.replace(/:443$/, '')}`];
  if (!isSecure(ctx, settings)) origins.unshift(`http://${host.replace(/:80$/, '')}`);
  return settings.publicUrl ? [settings.publicUrl, ...origins] : origins;
}

/** Where links point. */
export function siteOf(ctx: Context, settings: Settings): string {
  const origins = ownOrigins(ctx, settings);
  return settings.publicUrl ?? origins.find((origin) => origin === ctx.get('Origin')) ?? origins[0] ?? '';
}

/**
 * Refuses a request that another site's page may have had a browser send. No page can forge either header. A read with
 * neither passes, since that is how browsers send their own over plain HTTP, and another page cannot see its reply.
 */
export function requireOwnPage(ctx: Context, settings: Settings): void {
  const [site, origin] = [ctx.get('Sec-Fetch-Site'), ctx.get('Origin')];
  const isRead = ['GET', 'HEAD'].includes(ctx.method) && ctx.get('Upgrade').toLowerCase() !== 'websocket';
  if (site === 'same-origin' || (isRead && site === 'none')) return;
  if (site === '' && (origin === '' ? isRead : ownOrigins(ctx, settings).includes(origin))) return;
  throw new ServiceError(
    'forbidden',
    "Only the dashboard's own pages may sign in or use a session. Behind a proxy, set SYRINX_PUBLIC_URL.",
  );
}

/** Browsers take a cookie with this prefix only over TLS and from this very host, so no neighbour can plant one. */
const SECURE_PREFIX = '__Host-';

export function readToken(ctx: Context, settings: Settings, kind: keyof Tokens): string | undefined {
  const name = `syrinx_${kind}`;
  return ctx.cookies.get(SECURE_PREFIX + name) ?? (isSecure(ctx, settings) ? undefined : ctx.cookies.get(name));
}

/** With no token, it removes the cookie. */
export function writeToken(ctx: Context, settings: Settings, kind: keyof Tokens, token?: string): void {
  const secure = isSecure(ctx, settings) || ctx.get('Origin').startsWith('https:');
  // Koa sees only its own connection, and would refuse a Secure cookie behind a proxy.
  ctx.cookies.secure = secure;
  const options = { secure, httpOnly: true, sameSite: 'strict', maxAge: token ? TOKEN_LIFE_MS[kind] : 0 } as const;
  ctx.cookies.set(`${secure ? SECURE_PREFIX : ''}syrinx_${kind}`, token, options);
}
