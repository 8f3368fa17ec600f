import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Failure } from './states.js';

interface Props {
  onSubmit: () => void;
  error: Error | null;
  /** Its buttons, which follow any refusal. */
  footer: ReactNode;
  children: ReactNode;
}

/** The browser checks that the fields are filled in, and the service checks the rest. */
export function Form({ onSubmit, error, footer, children }: Props) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <Stack>
        {children}
        <Failure error={error} />
        {footer}
      </Stack>
    </form>
  );
}
