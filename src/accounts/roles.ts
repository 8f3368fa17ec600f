import { DEFAULT_SCOPES, type Scope, SCOPES } from './keys.js';

export const ROLES = ['member', 'admin', 'operator'] as const;
export type Role = (typeof ROLES)[number];

/** A person who is signed in may do what a key with these scopes may. */
export const SCOPES_OF: Record<Role, readonly Scope[]> = {
  member: DEFAULT_SCOPES,
  admin: [...DEFAULT_SCOPES, 'admin'],
  operator: SCOPES,
};
