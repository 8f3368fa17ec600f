import { Button } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Form } from './form.js';

interface Props {
  action?: string;
  /** What the user is told afterwards. */
  confirmation: string;
  submit: () => Promise<unknown>;
  children: ReactNode;
}

/** A form that stays on its page once it is saved. */
export function SaveForm({ action = 'Save', confirmation, submit, children }: Props) {
  const sending = useMutation({ mutationFn: submit, onSuccess: () => notifications.show({ message: confirmation }) });
  const button = (
    <Button type="submit" loading={sending.isPending} mr="auto">
      {action}
    </Button>
  );
  return (
    <Form onSubmit={sending.mutate} error={sending.error} footer={button}>
      {children}
    </Form>
  );
}
