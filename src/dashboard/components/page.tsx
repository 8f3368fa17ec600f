import { Group, Paper, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

function Heading({ title, description, actions, order }: Props & { order: 1 | 2 }) {
  return (
    <Group justify="space-between" gap="sm">
      <Stack gap={2} flex={order === 1 ? '1 1 18rem' : '1 1 7rem'} miw={0}>
        <Title order={order}>{title}</Title>
        {description && (
          <Text c="dimmed" size="sm">
            {description}
          </Text>
        )}
      </Stack>
      {actions && <Group gap="xs">{actions}</Group>}
    </Group>
  );
}

export function Page({ children, ...heading }: Props) {
  return (
    <Stack gap="lg">
      <title>{`${heading.title} · Syrinx`}</title>
      <Heading {...heading} order={1} />
      {children}
    </Stack>
  );
}

/** A card on a page. */
export function Panel({ title, children, ...heading }: Partial<Props>) {
  return (
    <Paper withBorder p="lg" component="section" aria-label={title}>
      <Stack>
        {title && <Heading title={title} {...heading} order={2} />}
        {children}
      </Stack>
    </Paper>
  );
}
