import { Avatar, Button, Menu, Text, useMantineColorScheme, VisuallyHidden } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { Check, ChevronDown, LogOut, Monitor, Moon, Sun, UserRound } from 'lucide-react';
import { Link } from 'wouter';
import { signOut, useSession } from '../api/session.js';

const SCHEMES = [
  { scheme: 'light', label: 'Light', Icon: Sun },
  { scheme: 'dark', label: 'Dark', Icon: Moon },
  { scheme: 'auto', label: 'Match the system', Icon: Monitor },
] as const;

export function AccountMenu({ onNavigate }: { onNavigate: () => void }) {
  const { user, organisation } = useSession();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const leaving = useMutation({
    mutationFn: signOut,
    onError: ({ message }) => notifications.show({ color: 'red', title: 'You are still signed in', message }),
  });

  return (
    <Menu position="bottom-end" width={240} shadow="md" withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <Button
          variant="subtle"
          color="gray"
          ml="auto"
          px="xs"
          maw="min(18rem, 55vw)"
          leftSection={<Avatar name={user.name} color="reed" size={26} aria-hidden />}
          rightSection={<ChevronDown />}
        >
          <VisuallyHidden>Account of {user.name}, </VisuallyHidden>
          <Text size="sm" fw={500} truncate span>
            {organisation.name}
          </Text>
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{user.email}</Menu.Label>
        <Menu.Item component={Link} href="/account" leftSection={<UserRound />} onClick={onNavigate}>
          Your account
        </Menu.Item>
        <Menu.Divider />
        {SCHEMES.map(({ scheme, label, Icon }) => (
          <Menu.Item
            key={scheme}
            leftSection={<Icon />}
            rightSection={scheme === colorScheme && <Check aria-label="In use" />}
            onClick={() => setColorScheme(scheme)}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item leftSection={<LogOut />} onClick={() => leaving.mutate()}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
