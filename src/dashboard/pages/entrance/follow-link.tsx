import { Anchor, Code, Text } from '@mantine/core';
import { useHash } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link as RouterLink } from 'wouter';
import { api } from '../../api/client.js';
import { ApiError } from '../../api/errors.js';
import type { Link } from '../../api/types.js';
import { Page } from '../../components/page.js';
import { Loaded } from '../../components/states.js';
import { EntranceForm, type Field } from './entrance-form.js';

interface Screen {
  title: string;
  describe: (link: Link) => string;
  form: { route: string; fields: Field[]; action: string };
  /** How to get another link. */
  remedy: ReactNode;
}

const SCREENS: Record<Link['kind'], Screen> = {
  setup: {
    title: 'Welcome to Syrinx',
    describe: () => "Create the operator's account, which manages everything here.",
    form: { route: 'setup', fields: ['name', 'email', 'newPassword'], action: 'Create account' },
    remedy: (
      <>
        If nobody has an account yet, run <Code>syrinx users setup-link</Code> on the server for another.
      </>
    ),
  },
  invite: {
    title: 'You are invited',
    describe: ({ organisation_name, email }) => `Join ${organisation_name} as ${email ?? 'a member'}.`,
    form: { route: 'join', fields: ['name', 'newPassword'], action: 'Join' },
    remedy: 'Ask the person who invited you for another.',
  },
  reset: {
    title: 'Choose a new password',
    describe: ({ email }) => `This signs ${email ?? 'you'} out everywhere else.`,
    form: { route: 'reset', fields: ['newPassword'], action: 'Set password' },
    remedy: (
      <>
        Your operator can make another with <Code>syrinx users reset-password</Code>.
      </>
    ),
  },
};

/** The token is in the fragment, which reaches no log. */
export function FollowLink({ kind }: { kind: Link['kind'] }) {
  const token = useHash({ getInitialValueInEffect: false })[0].slice(1);
  const link = useQuery({
    queryKey: ['link', token],
    queryFn: () => api.post<Link>('/v1/auth/link', { token }),
    enabled: token !== '',
    staleTime: 'static',
  });
  const { title, describe, form, remedy } = SCREENS[kind];

  if (!token || (link.error instanceof ApiError && link.error.code === 'not_found')) {
    return (
      <Page title="This link does not work" description="It has been used, has expired or was not copied whole.">
        <Text size="sm">{remedy}</Text>
        <Anchor component={RouterLink} href="/sign-in" size="sm">
          Go to sign in
        </Anchor>
      </Page>
    );
  }
  return (
    <Page title={title} description={link.data && describe(link.data)}>
      <Loaded query={link}>{() => <EntranceForm {...form} token={token} />}</Loaded>
    </Page>
  );
}
