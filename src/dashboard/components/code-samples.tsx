import { Code, Group, Tabs } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { useRef } from 'react';
import { type Call, SAMPLE_WRITERS } from '../api/samples.js';
import classes from './code-samples.module.css';
import { CopyButton } from './copy.js';

/** A string in either kind of quotation mark, which is all that is coloured. */
const STRING = /("(?:[^"\\]|\\.)*"|'[^']*')/;

export function CodeSamples({ call }: { call: Call }) {
  const [chosen, choose] = useLocalStorage({ key: 'sample-language', defaultValue: 'curl' });
  const code = useRef<HTMLElement>(null);
  const samples = Object.entries(SAMPLE_WRITERS);
  return (
    <Tabs
      value={chosen}
      onChange={(name) => choose(name ?? 'curl')}
      variant="pills"
      color="gray"
      keepMounted={false}
      classNames={{ tab: classes.tab }}
    >
      <Group justify="space-between" mb="xs" gap="xs">
        <Tabs.List aria-label="Language of the sample">
          {samples.map(([name]) => (
            <Tabs.Tab key={name} value={name}>
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <CopyButton source={code} />
      </Group>
      {samples.map(([name, write]) => (
        <Tabs.Panel key={name} value={name}>
          <Code block ref={code} className={classes.code} tabIndex={0}>
            {name === chosen &&
              write(call, location.origin)
                .split(STRING)
                .map((part, index) => (index % 2 ? <span key={index}>{part}</span> : part))}
          </Code>
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}
