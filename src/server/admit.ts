import type { Caller } from '../accounts/caller.js';
import type { Scope } from '../accounts/keys.js';
import { hashToken } from '../accounts/tokens.js';
import { clientAddress } from '../addresses.js';
import type { Arrival } from '../admission/admission.js';
import type { Ticket } from '../admission/ticket.js';
import { ServiceError } from '../errors.js';
import type { Settings } from '../settings/index.js';
import { readToken, requireOwnPage } from './browser.js';
import type { Context, Services } from './context.js';
import { reportLimits } from './limit-headers.js';

export const addressOf = (ctx: Context, { trustedProxies }: Settings) =>
  clientAddress(ctx.socket.remoteAddress, ctx.get('X-Forwarded-For'), trustedProxies);

/** A key or, where none is shown, a session. */
function credentialOf(ctx: Context, settings: Settings): Arrival['key'] {
  const key = ctx.state.dialect?.findKey?.(ctx) ?? /^Bearer +(\S.*)$/i.exec(ctx.get('Authorization'))?.[1];
  if (key !== undefined) return key;
  const token = readToken(ctx, settings, 'session');
  if (token === undefined) {
    throw new ServiceError('unauthorized', 'Send your API key in the header "Authorization: Bearer <key>".');
  }
  requireOwnPage(ctx, settings);
  return { keyHash: hashToken(token) };
}

export function arrivalOf(ctx: Context, { runtime }: Services, scope?: Scope): Arrival {
  const { state } = ctx;
  return {
    requestId: state.requestId,
    key: credentialOf(ctx, runtime.settings),
    scope,
    address: () => addressOf(ctx, runtime.settings),
    onIdentified: (caller, pass) => Object.assign(state, { caller, pass }),
  };
}

/** Admits a request that does no speech work. */
export async function enter(
  ctx: Context,
  services: Services,
  bucket: 'discovery' | 'management',
  scope?: Scope,
): Promise<Caller> {
  try {
    return await services.admission.enter(arrivalOf(ctx, services, scope), bucket);
  } finally {
    reportLimits(ctx);
  }
}

/** Runs speech work with a ticket that closes when the work ends or the client hangs up. */
export async function admit(
  ctx: Context,
  services: Services,
  scope: Scope,
  work: (ticket: Ticket) => Promise<void>,
): Promise<void> {
  const { socket } = ctx;
  try {
    await services.admission.admit(arrivalOf(ctx, services, scope), async (ticket) => {
      const hangUp = () => {
        ticket.close();
      };
      socket.once('close', hangUp);
      if (socket.destroyed) hangUp();
      await work(ticket).finally(() => socket.off('close', hangUp));
    });
  } finally {
    reportLimits(ctx);
  }
}
