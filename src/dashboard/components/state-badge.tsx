import { Badge } from '@mantine/core';
import { capitalise } from '../format.js';

const COLOURS = { good: 'green', busy: 'yellow', bad: 'red', off: 'gray' };
export type Tone = keyof typeof COLOURS;

export function StateBadge({ tone, children }: { tone: Tone; children: string }) {
  return (
    <Badge variant="dot" color={COLOURS[tone]} miw="max-content">
      {capitalise(children)}
    </Badge>
  );
}
