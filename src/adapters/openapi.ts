import { z } from 'zod';
import { PACKAGE } from '../package.js';
import { detailSchema, NATIVE } from './native/errors.js';
import type { Route } from './route.js';

function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output') {
  const converted = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  delete converted.$schema;
  return converted;
}

const reference = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const asJson = (schema: object) => ({ 'application/json': { schema } });

function parametersOf({ path, query }: Route) {
  const { properties = {}, required = [] } = query ? jsonSchemaOf(query, 'input') : {};
  return [
    ...(path.includes(':id') ? [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }] : []),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    })),
  ];
}

function securityOf({ isOpen, needsSession, admitsMembers, scope }: Route) {
  if (isOpen) return [];
  const session = { session: !admitsMembers && (scope === 'admin' || scope === 'operator') ? [scope] : [] };
  return needsSession ? [session] : [{ key: scope ? [scope] : [] }, session];
}

function operationOf(route: Route) {
  const { id, summary, dialect = NATIVE, json, form, status = 200, reply, media = [] } = route;
  const body = json ?? form;
  const bodyType = json ? 'application/json' : 'multipart/form-data';
  return {
    operationId: id,
    summary,
    security: securityOf(route),
    parameters: parametersOf(route),
    ...(body && { requestBody: { required: true, content: { [bodyType]: { schema: jsonSchemaOf(body, 'input') } } } }),
    responses: {
      [status]: {
        description: 'Success',
        content: {
          ...(reply && asJson(jsonSchemaOf(reply, 'output'))),
          ...Object.fromEntries(media.map((type) => [type, {}])),
        },
      },
      ...(dialect === NATIVE && {
        422: {
          description: 'A request of the wrong structure, or content that is refused',
          content: asJson({ oneOf: [reference('Detail'), reference(dialect.name)] }),
        },
      }),
      default: { description: 'A refusal or a failure', content: asJson(reference(dialect.name)) },
    },
  };
}

export function openApiDocument(routes: readonly Route[]) {
  const paths: Record<string, Record<string, object>> = {};
  const schemas: Record<string, object> = { Detail: jsonSchemaOf(detailSchema, 'output') };
  for (const route of routes.filter(({ isSocket }) => !isSocket)) {
    const { path, method, dialect = NATIVE } = route;
    (paths[path.replace(':id', '{id}')] ??= {})[method.toLowerCase()] = operationOf(route);
    schemas[dialect.name] ??= jsonSchemaOf(dialect.errorSchema, 'output');
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Syrinx', description: PACKAGE.description, version: PACKAGE.version },
    paths,
    components: {
      securitySchemes: {
        key: { type: 'http', scheme: 'bearer' },
        session: { type: 'apiKey', in: 'cookie', name: 'syrinx_session', description: 'Set by signing in' },
      },
      schemas,
    },
  };
}
