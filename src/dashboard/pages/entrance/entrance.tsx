import { Center, Paper, Stack } from '@mantine/core';
import { Route, Switch } from 'wouter';
import type { Session } from '../../api/types.js';
import { Brand } from '../../shell/brand.js';
import { FollowLink } from './follow-link.js';
import { AwaitSetUp, SignIn } from './sign-in.js';
import { SignUp } from './sign-up.js';

/** The screens of someone who is not signed in. */
export default function Entrance({ session }: { session: Session }) {
  return (
    <Center component="main" mih="100dvh" p="md">
      <Stack w="100%" maw={420} gap="lg" align="center" pb="xl">
        <Brand />
        <Paper withBorder shadow="xs" p="xl" w="100%">
          <Switch>
            <Route path="/setup">
              <FollowLink kind="setup" />
            </Route>
            <Route path="/invite">
              <FollowLink kind="invite" />
            </Route>
            <Route path="/reset">
              <FollowLink kind="reset" />
            </Route>
            {session.sign_up && <Route path="/sign-up" component={SignUp} />}
            <Route>
              {session.setup_pending && !session.sign_up ? <AwaitSetUp /> : <SignIn maySignUp={session.sign_up} />}
            </Route>
          </Switch>
        </Paper>
      </Stack>
    </Center>
  );
}
