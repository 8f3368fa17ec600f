import { isIPv6 } from 'node:net';
import { emailSchema } from '../management/fields.js';
import { createInvite, newInviteSchema } from '../management/invites.js';
import type { Manager } from '../management/manager.js';
import * as members from '../management/members.js';
import { issueSetUpLink, OWNER_ORGANISATION } from '../management/owner.js';
import { allPages, change, manage, parseOptions } from './manage.js';
import { printJson, printRecords } from './table.js';

/** Where a service with these settings is reached. */
function siteOf({ settings: { publicUrl, host, port, tls } }: Manager): string {
  const name = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : isIPv6(host) ? `[${host}]` : host;
  return publicUrl ?? `${tls ? 'https' : 'http'}://${name}:${tls?.port ?? port}`;
}

function parseEmail(text: string): string {
  const { data, error } = emailSchema.safeParse(text);
  if (error) throw new Error(error.issues[0]?.message);
  return data;
}

const idOf = async (manager: Manager, email: string) => (await members.memberWithEmail(manager, parseEmail(email))).id;

export async function list({ org = OWNER_ORGANISATION, json }: { org?: string; json?: boolean }): Promise<void> {
  const all = await manage((manager) => allPages((query) => members.listMembers(manager, org, query)));
  printRecords(all, ['id', 'email', 'name', 'role', 'last_signed_in_at'], json);
}

export async function invite(email: string, { org = OWNER_ORGANISATION, ...options }: { org?: string }): Promise<void> {
  const fields = parseOptions(newInviteSchema, { ...options, email: parseEmail(email) });
  console.log((await manage((manager) => createInvite(manager, org, fields, siteOf(manager)))).url);
}

export async function update(email: string, options: object): Promise<void> {
  const changes = parseOptions(members.memberChangesSchema, options);
  printJson(await change(async (manager) => members.updateMember(manager, await idOf(manager, email), changes)));
}

export function remove(email: string): Promise<void> {
  return change(async (manager) => members.removeMember(manager, await idOf(manager, email)));
}

export async function resetPassword(email: string): Promise<void> {
  console.log(await manage((manager) => members.issueResetLink(manager, parseEmail(email), siteOf(manager))));
}

export async function setUpLink(): Promise<void> {
  const url = await manage((manager) => issueSetUpLink(manager, siteOf(manager)));
  if (!url) throw new Error('The service has an operator. Use "syrinx users reset-password" or "syrinx users invite".');
  console.log(url);
}
