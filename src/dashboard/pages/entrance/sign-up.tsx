import { Anchor } from '@mantine/core';
import { Link } from 'wouter';
import { Page } from '../../components/page.js';
import { EntranceForm } from './entrance-form.js';

export function SignUp() {
  return (
    <Page title="Create an account" description="You will be the admin of a new organisation.">
      <EntranceForm route="sign-up" fields={['name', 'organisation', 'email', 'newPassword']} action="Create account" />
      <Anchor component={Link} href="/sign-in" size="sm">
        Sign in instead
      </Anchor>
    </Page>
  );
}
