// The parts of the service's OpenAPI document that the reference shows.
import type { z } from 'zod';
import type { Call } from '../../api/samples.js';

export type Schema = z.core.JSONSchema.JSONSchema;
type Content = Record<string, { schema?: Schema }>;

interface Described {
  operationId: string;
  summary: string;
  security: { key?: string[] }[];
  parameters: { name: string; in: 'path' | 'query'; required: boolean; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content: Content }>;
}

export interface OpenApi {
  info: { version: string };
  paths: Record<string, Record<string, Described>>;
  components: { schemas: Record<string, Schema> };
}

export type Operation = Described & { method: string; path: string };

/** An operation is in the first group that matches its path. */
const GROUPS: Record<string, RegExp> = {
  'Speech and transcription': /^\/v1\/(tts|stt)/,
  'Voices and models': /^\/v1\/(voices|models)/,
  'Account and History': /^\/v1\/(account|usage|history|requests)/,
  "For other vendors' clients": /^\/(v1\/audio|tts|stt|voices)/,
  Administration: /^\/v1\/admin/,
  'Signing in': /^\/v1\/auth/,
  Service: /^/,
};

export function groupOperations({ paths }: OpenApi): [string, Operation[]][] {
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, described]) => ({ ...described, method: method.toUpperCase(), path })),
  );
  const groupOf = ({ path }: Operation) => Object.keys(GROUPS).find((title) => GROUPS[title]?.test(path));
  return Object.keys(GROUPS).map((title) => [title, operations.filter((operation) => groupOf(operation) === title)]);
}

/** The schemas that a value may match, with null left out. */
export function variantsOf(schema: Schema): Schema[] {
  if (Array.isArray(schema.type)) return schema.type.flatMap((type) => variantsOf({ ...schema, type }));
  return (schema.anyOf ?? schema.oneOf)?.flatMap(variantsOf) ?? (schema.type === 'null' ? [] : [schema]);
}

export function typeOf(schema: Schema): string {
  const names = variantsOf(schema).map((variant) => {
    const choices = variant.enum ?? (variant.const === undefined ? undefined : [variant.const]);
    if (choices) return choices.map((choice) => JSON.stringify(choice)).join(' | ');
    if (variant.type === 'array') return `array of ${typeOf(variant.items as Schema)}`;
    return variant.format === 'binary' ? 'file' : String(variant.type ?? 'any');
  });
  return [...new Set(names)].join(' | ');
}

/** The object whose fields a value has, directly or in each of its items. */
export function objectIn(schema: Schema): Schema | undefined {
  const objects = variantsOf(schema).map((variant) => (variant.items ? objectIn(variant.items as Schema) : variant));
  return objects.find((variant) => variant?.properties);
}

export const fieldsOf = ({ properties = {}, required = [] }: Schema) =>
  Object.entries(properties).map(([name, schema]) => ({
    name,
    schema: schema as Schema,
    required: required.includes(name),
  }));

function exampleOf(schema: Schema, name: string): unknown {
  const [first = {}] = variantsOf(schema);
  if (first.properties) return requiredExamples(first);
  return first.enum?.[0] ?? first.const ?? (first.type === 'boolean' ? true : `<${name}>`);
}

const requiredExamples = (schema: Schema) =>
  Object.fromEntries(
    fieldsOf(schema)
      .filter(({ required }) => required)
      .map(({ name, schema: field }) => [name, exampleOf(field, name)]),
  );

/** The first response that is listed is the success. */
export function successOf({ responses }: Operation) {
  const [status, { content }] = Object.entries(responses)[0] ?? ['200', { content: {} }];
  return { status, types: Object.keys(content), schema: content['application/json']?.schema };
}

/** A call with the required fields, each as a placeholder. */
export function sampleOf(operation: Operation): Call {
  const { method, path, requestBody } = operation;
  const { 'application/json': json, 'multipart/form-data': form } = requestBody?.content ?? {};
  const fields = Object.entries(requiredExamples(form?.schema ?? {})).filter(([name]) => name !== 'file');
  return {
    method,
    path: path.replace('{id}', 'ID'),
    json: json?.schema && requiredExamples(json.schema),
    form: form && { file: 'recording.mp3', fields: Object.fromEntries(fields) as Record<string, string> },
    output: successOf(operation).types.some((type) => type.startsWith('audio/')) ? 'speech.wav' : undefined,
  };
}
