import { z } from 'zod';
import { describeLink, linkSchema, tokenSchema } from '../../management/links.js';
import { memberSchema } from '../../management/members.js';
import { getSession, sessionSchema, signOut, type Tokens, type Visitor } from '../../management/sessions.js';
import * as people from '../../management/sign-in.js';
import { addressOf } from '../../server/admit.js';
import { readToken, requireOwnPage, writeToken } from '../../server/browser.js';
import type { Context } from '../../server/context.js';
import { readJson } from '../../server/json-body.js';
import { parseFields } from '../fields.js';
import type { Contract, Route } from '../route.js';

/** A route under /v1/auth. It is for browsers, and knows nothing of keys. */
function route<Body, Reply>(
  contract: Contract<Body, unknown, Reply> & Pick<Route, 'needsSession'>,
  handle: (visitor: Visitor, body: Body, ctx: Context) => Promise<NoInfer<Reply>> | Promise<void>,
): Route {
  const serve: Route['serve'] = async (ctx, { store, authenticator, runtime: { settings } }) => {
    requireOwnPage(ctx, settings);
    const body = (contract.json && parseFields(contract.json, await readJson(ctx, settings))) as Body;
    const tokens = { session: readToken(ctx, settings, 'session'), browser: readToken(ctx, settings, 'browser') };
    ctx.status = contract.status ?? 200;
    ctx.set('Cache-Control', 'no-store');
    const reply = await handle({ store, settings, tokens, address: addressOf(ctx, settings) }, body, ctx);
    if (contract.method !== 'GET') await authenticator.spreadChange();
    if (reply !== undefined) ctx.body = reply;
  };
  return { ...contract, path: `/v1/auth${contract.path}`, isOpen: !contract.needsSession, serve };
}

/** A route that ends with the visitor signed in. */
const entrance = <Body>(
  contract: Pick<Contract<Body>, 'id' | 'path' | 'summary' | 'json'>,
  enter: (visitor: Visitor, body: Body) => Promise<Tokens>,
) =>
  route({ ...contract, method: 'POST', reply: sessionSchema }, async (visitor, body, ctx) => {
    const tokens = await enter(visitor, body);
    for (const kind of ['session', 'browser'] as const) writeToken(ctx, visitor.settings, kind, tokens[kind]);
    return getSession({ ...visitor, tokens });
  });

export const authRoutes = [
  route(
    { id: 'getSession', summary: 'Who is signed in', method: 'GET', path: '/session', reply: sessionSchema },
    getSession,
  ),
  entrance({ id: 'signIn', summary: 'Sign in', path: '/sign-in', json: people.signInSchema }, people.signIn),
  route({ id: 'signOut', summary: 'Sign out', method: 'POST', path: '/sign-out', status: 204 }, (visitor, _, ctx) => {
    writeToken(ctx, visitor.settings, 'session');
    return signOut(visitor);
  }),
  entrance(
    { id: 'signUp', summary: 'Make an organisation and its admin', path: '/sign-up', json: people.signUpSchema },
    people.signUp,
  ),
  route(
    {
      id: 'readLink',
      summary: 'What a set-up, invite or reset link is for',
      method: 'POST',
      path: '/link',
      json: z.strictObject({ token: tokenSchema }),
      reply: linkSchema,
    },
    ({ store }, { token }) => describeLink(store, token),
  ),
  entrance({ id: 'setUp', summary: 'Make the first operator', path: '/setup', json: people.setUpSchema }, people.setUp),
  entrance({ id: 'join', summary: 'Accept an invite', path: '/join', json: people.joinSchema }, people.join),
  entrance(
    { id: 'resetPassword', summary: 'Replace a lost password', path: '/reset', json: people.resetSchema },
    people.resetPassword,
  ),
  route(
    {
      id: 'changePassword',
      summary: 'Change your password, and end your other sessions',
      method: 'POST',
      path: '/password',
      needsSession: true,
      json: people.passwordChangeSchema,
      status: 204,
    },
    people.changePassword,
  ),
  route(
    {
      id: 'updateProfile',
      summary: 'Change your name',
      method: 'PATCH',
      path: '/user',
      needsSession: true,
      json: people.profileSchema,
      reply: memberSchema,
    },
    people.updateProfile,
  ),
];
