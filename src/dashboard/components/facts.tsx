import { Paper, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './facts.module.css';

/** A row of small figures, by their labels. One that is not known yet shows a dash. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className={classes.facts}>
      {Object.entries(facts).map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value ?? '–'}</dd>
        </div>
      ))}
    </dl>
  );
}

/** One large figure on a card. */
export function Figure({ label, value, children }: { label: string; value: string; children?: ReactNode }) {
  return (
    <Paper withBorder p="md" role="group" aria-label={label}>
      <Text size="xs" c="dimmed" fw={500}>
        {label}
      </Text>
      <Text className={classes.figure}>{value}</Text>
      <Text size="xs" c="dimmed">
        {children}
      </Text>
    </Paper>
  );
}

export const Figures = ({ children }: { children: ReactNode }) => <div className={classes.figures}>{children}</div>;
