import { SimpleGrid, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { CodeSamples } from '../../components/code-samples.js';
import { Fields } from './fields.js';
import { fieldsOf, objectIn, type Operation, sampleOf, successOf } from './openapi.js';

function describeAccess({ security }: Operation): string {
  if (security.length === 0) return 'Needs no key.';
  const scopes = security.find(({ key }) => key)?.key;
  if (!scopes) return 'Needs a signed-in person. A key will not do.';
  return scopes.length > 0 ? `Needs a key with the scope ${scopes.join(', ')}.` : 'Takes any key.';
}

const Part = ({ title, note, children }: { title: string; note?: string; children: ReactNode }) => (
  <div>
    <Title order={4} size="h3">
      {title}
    </Title>
    <Text size="xs" c="dimmed" mb={4}>
      {note}
    </Text>
    {children}
  </div>
);

export function OperationDetails({ operation }: { operation: Operation }) {
  const { parameters, requestBody } = operation;
  const success = successOf(operation);
  const reply = success.schema && objectIn(success.schema);
  return (
    <SimpleGrid cols={{ base: 1, lg: 2 }} spacing="xl" pt="xs">
      <Stack miw={0}>
        <Text size="sm">{describeAccess(operation)}</Text>
        {parameters.length > 0 && (
          <Part title="Parameters">
            <Fields fields={parameters} />
          </Part>
        )}
        {Object.entries(requestBody?.content ?? {}).map(([type, { schema = {} }]) => (
          <Part key={type} title="Body" note={type}>
            <Fields fields={fieldsOf(objectIn(schema) ?? {})} />
          </Part>
        ))}
      </Stack>
      <Stack miw={0}>
        <CodeSamples call={sampleOf(operation)} />
        <Part title={`Reply ${success.status}`} note={success.types.join(', ') || 'No body'}>
          {reply && success.types.length > 1 && (
            <Text size="sm" mb={4}>
              When it is JSON:
            </Text>
          )}
          {reply && <Fields fields={fieldsOf(reply)} isReply />}
        </Part>
      </Stack>
    </SimpleGrid>
  );
}
