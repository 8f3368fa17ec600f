import { Anchor, Group, Paper, SimpleGrid, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { withQuery } from '../../api/client.js';
import type { Voice } from '../../api/types.js';

export const VoiceGrid = ({ children }: { children: ReactNode }) => (
  <SimpleGrid cols={{ base: 1, xs: 2, lg: 3 }} spacing="xs">
    {children}
  </SimpleGrid>
);

export const SpeakLink = ({ voice }: { voice: Voice }) => (
  <Anchor
    component={Link}
    href={withQuery('/speak', { voice: voice.id })}
    size="sm"
    fw={500}
    p={4}
    aria-label={`Use ${voice.name}`}
  >
    Use
  </Anchor>
);

export function VoiceCard({ voice, preview }: { voice: Voice; preview: ReactNode }) {
  return (
    <Paper withBorder radius="md" p="sm">
      <Group wrap="nowrap" gap="sm">
        {preview}
        <div style={{ flex: 1, minWidth: 0 }}>
          <Text size="sm" fw={500}>
            {voice.name}
          </Text>
          <Text size="xs" c="dimmed">
            {[voice.id, voice.gender, voice.licence].filter(Boolean).join(' · ')}
          </Text>
        </div>
        <SpeakLink voice={voice} />
      </Group>
    </Paper>
  );
}
