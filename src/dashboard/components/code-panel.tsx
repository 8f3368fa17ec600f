import { Anchor, Code } from '@mantine/core';
import { Link } from 'wouter';
import type { Call } from '../api/samples.js';
import { CodeSamples } from './code-samples.js';
import { Panel } from './page.js';

export function CodePanel({ call }: { call: Call }) {
  const description = (
    <>
      Put an{' '}
      <Anchor component={Link} href="/keys" inherit underline="always">
        API key
      </Anchor>{' '}
      in <Code>SYRINX_API_KEY</Code> first.
    </>
  );
  return (
    <Panel title="The same call in code" description={description}>
      <CodeSamples call={call} />
    </Panel>
  );
}
