import { Stack } from '@mantine/core';
import type { UseMutationResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Failure } from './states.js';

interface Props {
  sending: UseMutationResult<unknown, Error, void>;
  /** Its buttons, which follow any refusal. */
  footer: ReactNode;
  children: ReactNode;
}

/** The browser checks that the fields are filled in, and the service checks the rest. */
export function Form({ sending, footer, children }: Props) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        sending.mutate();
      }}
    >
      <Stack>
        {children}
        <Failure error={sending.error} />
        {footer}
      </Stack>
    </form>
  );
}
