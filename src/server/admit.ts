import type { Caller } from '../accounts/authenticator.js';
import type { Ticket } from '../admission/admission.js';
import { ServiceError } from '../errors.js';
import type { Context, Services } from './context.js';

export async function authenticate(ctx: Context, { authenticator }: Services): Promise<Caller> {
  const key = /^Bearer +(\S+)$/i.exec(ctx.get('Authorization'))?.[1];
  if (key === undefined) {
    throw new ServiceError('unauthorized', 'Send your API key in the header "Authorization: Bearer <key>".');
  }
  const caller = await authenticator.identify(key);
  ctx.state.caller = caller;
  return caller;
}

export function requireReady({ isReady }: Services): void {
  if (isReady()) return;
  throw new ServiceError('service_unavailable', 'The service is loading its models.', { retryAfterSeconds: 2 });
}

type Handler = (ctx: Context, ticket: Ticket, services: Services) => Promise<void>;

/** Wraps a route that does speech work. Its ticket closes when the handler ends or the client hangs up. */
export function admitted(services: Services, handle: Handler) {
  return async (ctx: Context): Promise<void> => {
    const caller = await authenticate(ctx, services);
    requireReady(services);
    await services.admission.admit(caller, async (ticket) => {
      const { socket } = ctx;
      const hangUp = () => {
        ticket.close();
      };
      socket.once('close', hangUp);
      if (socket.destroyed) hangUp();
      try {
        await handle(ctx, ticket, services);
      } finally {
        socket.off('close', hangUp);
      }
    });
  };
}
