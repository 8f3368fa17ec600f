import { Button, Code, Group } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import { Check, Copy } from 'lucide-react';
import { type RefObject, useRef, useState } from 'react';

/** Copies an element's text by selecting it, since a page on plain HTTP has no `navigator.clipboard`. */
function copyTextOf(element: HTMLElement): boolean {
  getSelection()?.selectAllChildren(element);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else works without HTTPS
  const wasCopied = document.execCommand('copy');
  if (wasCopied) getSelection()?.removeAllRanges();
  return wasCopied;
}

export function CopyButton({ source }: { source: RefObject<HTMLElement | null> }) {
  const [label, setLabel] = useState('Copy');
  const reset = useTimeout(() => setLabel('Copy'), 2000);
  const copy = () => {
    setLabel(source.current && copyTextOf(source.current) ? 'Copied' : 'Press Ctrl+C');
    reset.start();
  };
  return (
    <Button variant="default" size="xs" leftSection={label === 'Copied' ? <Check /> : <Copy />} onClick={copy}>
      <span aria-live="polite">{label}</span>
    </Button>
  );
}

/** A key or a link that is shown once. */
export function Secret({ children }: { children: string }) {
  const text = useRef<HTMLElement>(null);
  return (
    <Group gap="xs" justify="flex-end">
      <Code ref={text} p="sm" fz="sm" flex="1 1 16rem" style={{ overflowWrap: 'anywhere', userSelect: 'all' }}>
        {children}
      </Code>
      <CopyButton source={text} />
    </Group>
  );
}
