import { Button, Group, Modal, type ModalProps, Stack, Text } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import { useAbortable } from '../use-abortable.js';
import { Secret } from './copy.js';
import classes from './dialogs.module.css';
import { Form } from './form.js';

/** Open for as long as it is rendered, so that its form starts afresh each time. */
export const Dialog = (props: Omit<ModalProps, 'opened'>) => <Modal opened {...props} />;

/** A menu's item is gone by the time that its dialog closes, so the menu's button stands in for it. */
function focusedControl(): HTMLElement | null {
  const menuButton = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return menuButton ? document.getElementById(menuButton) : (document.activeElement as HTMLElement | null);
}

/** Which of a page's dialogs is open. `open` takes a function that is given the way to close it. */
export function useDialog() {
  const [shown, setShown] = useState<{ dialog: ReactNode; opener: HTMLElement | null }>();
  useEffect(() => () => shown?.opener?.focus(), [shown]);
  const open = (render: (close: () => void) => ReactNode) =>
    setShown({ dialog: render(() => setShown(undefined)), opener: focusedControl() });
  return [shown?.dialog, open] as const;
}

interface FormProps<Result> {
  title: string;
  /** The label of the button that sends it. */
  action: string;
  /** Its signal aborts if the dialog is closed first. */
  submit: (signal: AbortSignal) => Promise<Result>;
  onClose: () => void;
  /** Follows success, in place of `onClose`. */
  onDone?: (result: Result) => void;
  isDestructive?: boolean;
  size?: ModalProps['size'];
  children: ReactNode;
}

export function FormDialog<Result>({ action, submit, onDone, isDestructive, children, ...dialog }: FormProps<Result>) {
  const { start, isRunning, error } = useAbortable(async (signal) => {
    const result = await submit(signal);
    // By now another dialog may stand in its place.
    if (!signal.aborted) (onDone ?? dialog.onClose)(result);
  });
  const buttons = (
    <Group justify="flex-end" gap="xs" className={classes.buttons}>
      <Button variant="default" onClick={dialog.onClose}>
        Cancel
      </Button>
      <Button type="submit" color={isDestructive ? 'red.9' : undefined} loading={isRunning}>
        {action}
      </Button>
    </Group>
  );
  return (
    <Dialog {...dialog} closeOnClickOutside={false}>
      <Form onSubmit={start} error={error} footer={buttons}>
        {children}
      </Form>
    </Dialog>
  );
}

/** Asks before something that cannot be undone. */
export function Confirm({ children, ...form }: Omit<FormProps<unknown>, 'isDestructive'>) {
  return (
    <FormDialog {...form} isDestructive>
      <Text size="sm">{children}</Text>
    </FormDialog>
  );
}

interface SecretProps {
  title: string;
  secret: string;
  onClose: () => void;
  children: ReactNode;
}

/** A stray click or key must not close it, since the secret cannot be shown again. */
export function SecretDialog({ secret, children, ...dialog }: SecretProps) {
  return (
    <Dialog {...dialog} size="lg" closeOnClickOutside={false} closeOnEscape={false} withCloseButton={false}>
      <Stack>
        <Text size="sm">{children}</Text>
        <Secret>{secret}</Secret>
        <Button onClick={dialog.onClose} ml="auto">
          Done
        </Button>
      </Stack>
    </Dialog>
  );
}
