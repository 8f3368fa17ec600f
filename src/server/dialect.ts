import type { BaseContext } from 'koa';
import type { z } from 'zod';
import type { ServiceError } from '../errors.js';

/** Where one family of clients puts its key, and how it expects to be refused. */
export interface Dialect {
  /** Names its error in the OpenAPI document. */
  name: string;
  errorSchema: z.ZodType;
  /** Looks wherever else than in "Authorization: Bearer". */
  findKey?: (ctx: BaseContext) => string | undefined;
  refuse: (error: ServiceError, requestId: string) => Refusal;
}

export interface Refusal {
  status: number;
  body: object;
  headers?: Record<string, string>;
}
