import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type { Next } from 'koa';
import { ServiceError, systemCode } from '../errors.js';
import type { Context } from './context.js';

const BUILT = new URL('../dashboard/', import.meta.url);

/** The build leaves these beside each file that is worth compressing. */
const TWINS = { br: '.br', gzip: '.gz', identity: '' };

/** The nonce is for the style elements in which the component library puts its theme. */
const contentSecurityPolicy = (nonce: string) =>
  [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' data:",
    "font-src 'self'",
    "media-src 'self' blob:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');

function readBuilt(path: string): Promise<Buffer | undefined> {
  return readFile(new URL(path, BUILT)).catch((error: unknown) => {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw error;
  });
}

async function sendPage(ctx: Context): Promise<void> {
  const page = await readBuilt('index.html');
  if (!page) throw new ServiceError('not_found', 'The dashboard has not been built. Run "npm run build".');
  const nonce = randomBytes(16).toString('base64');
  ctx.set({
    'Cache-Control': 'no-store',
    'Content-Security-Policy': contentSecurityPolicy(nonce),
    'Permissions-Policy': 'microphone=(self), camera=(), geolocation=()',
    'Referrer-Policy': 'same-origin',
    'X-Content-Type-Options': 'nosniff',
  });
  // Browsers send Sec-Fetch headers only to origins that they trust, and log this policy as an error on any other.
  if (ctx.get('Sec-Fetch-Dest')) ctx.set('Cross-Origin-Opener-Policy', 'same-origin');
  ctx.type = 'html';
  ctx.body = page.toString().replaceAll('__CSP_NONCE__', nonce);
}

/** An asset's name holds the hash of its content, so it may be kept for ever. */
async function sendAsset(ctx: Context, name: string): Promise<void> {
  for (const [encoding, suffix] of Object.entries(TWINS)) {
    const content = (!suffix || ctx.acceptsEncodings(encoding)) && (await readBuilt(`assets/${name}${suffix}`));
    if (!content) continue;
    if (suffix) ctx.set('Content-Encoding', encoding);
    ctx.set({ 'Cache-Control': 'public, max-age=31536000, immutable', 'X-Content-Type-Options': 'nosniff' });
    ctx.vary('Accept-Encoding');
    ctx.type = extname(name);
    ctx.body = content;
    return;
  }
  throw new ServiceError('not_found', 'There is no such file. Reload the page.');
}

const rootOf = (path: string) => path.split('/')[1]?.toLowerCase();

/**
 * Serves the built dashboard. Its pages are routed in the browser, so a browser gets the same one at any address that is
 * not under a root of `apiPaths`, such as /v1.
 */
export function serveDashboard(apiPaths: string[]) {
  const apiRoots = new Set(['assets', ...apiPaths.map(rootOf)]);
  return async (ctx: Context, next: Next): Promise<unknown> => {
    if (ctx.method !== 'GET' && ctx.method !== 'HEAD') return next();
    const asset = /^\/assets\/(\w[\w.-]{0,200})$/.exec(ctx.path)?.[1];
    if (asset) return sendAsset(ctx, asset);
    const isPage = ctx.path === '/' || (ctx.get('Accept').includes('text/html') && !apiRoots.has(rootOf(ctx.path)));
    return isPage ? sendPage(ctx) : next();
  };
}
