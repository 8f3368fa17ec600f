import { Anchor, Code, Text } from '@mantine/core';
import { Link } from 'wouter';
import { wasSignedIn } from '../../api/session.js';
import { Page } from '../../components/page.js';
import { EntranceForm } from './entrance-form.js';

export function SignIn({ maySignUp }: { maySignUp: boolean }) {
  return (
    <Page title="Sign in" description={wasSignedIn() && 'Your session has ended. Sign in again to go on.'}>
      <EntranceForm route="sign-in" fields={['email', 'password']} action="Sign in" destination={location.href} />
      <Text size="xs" c="dimmed">
        Forgotten your password? Your operator can make you a link with <Code>syrinx users reset-password</Code>.
      </Text>
      {maySignUp && (
        <Anchor component={Link} href="/sign-up" size="sm">
          Create an account
        </Anchor>
      )}
    </Page>
  );
}

export function AwaitSetUp() {
  return (
    <Page title="Finish setting up" description="Nobody has an account here yet.">
      <Text size="sm">
        Open the set-up link that the service printed when it started. For a new one, run this on the server:
      </Text>
      <Code block>syrinx users setup-link</Code>
    </Page>
  );
}
