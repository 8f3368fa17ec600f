import { Alert, Button, EmptyState, Skeleton, Stack, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { adviceOn } from '../api/errors.js';

export function Loading() {
  return (
    <Stack role="status" aria-label="Loading" gap="sm" py="xs">
      {['100%', '100%', '60%'].map((width, index) => (
        <Skeleton key={index} h={28} w={width} />
      ))}
    </Stack>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  children: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <EmptyState variant="light" size="sm" py="xl" icon={<Icon />} title={title} description={children}>
      {action && <EmptyState.Actions>{action}</EmptyState.Actions>}
    </EmptyState>
  );
}

/** Shows nothing while there is no error. */
export function Failure({ error, onRetry }: { error: Error | null | undefined; onRetry?: () => unknown }) {
  if (!error) return null;
  const advice = adviceOn(error);
  return (
    <Alert color="red" icon={<CircleAlert />}>
      <Stack gap="xs" align="flex-start">
        <Text size="sm" maw="100%">
          {error.message} {advice}
        </Text>
        {onRetry && (
          <Button variant="default" size="xs" onClick={() => onRetry()}>
            Try again
          </Button>
        )}
      </Stack>
    </Alert>
  );
}

/** A query's data once it is there, and until then its loading or error state. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  if (query.data === undefined && !query.error) return <Loading />;
  return (
    <>
      <Failure error={query.error} onRetry={query.refetch} />
      {query.data !== undefined && children(query.data)}
    </>
  );
}
