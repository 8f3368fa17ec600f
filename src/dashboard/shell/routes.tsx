import { Button } from '@mantine/core';
import { Compass, Lock } from 'lucide-react';
import { Link, Redirect, Route, Switch } from 'wouter';
import { useSession } from '../api/session.js';
import { Page, Panel } from '../components/page.js';
import { Empty } from '../components/states.js';
import { isOpenTo, SECTIONS } from './sections.js';

const HOME = '/speak';

const goHome = (
  <Button component={Link} href={HOME} variant="default">
    Go to Speak
  </Button>
);

const Forbidden = () => (
  <Page title="No access">
    <Panel>
      <Empty icon={Lock} title="Your role does not include this page" action={goHome}>
        Ask an admin or your operator if you need it.
      </Empty>
    </Panel>
  </Page>
);

const NotFound = () => (
  <Page title="Not found">
    <Panel>
      <Empty icon={Compass} title="There is no page at this address" action={goHome}>
        Check the address, or choose a page from the navigation.
      </Empty>
    </Panel>
  </Page>
);

export function Routes() {
  const { user } = useSession();
  return (
    <Switch>
      {SECTIONS.flatMap((section) =>
        section.destinations.map(({ path, page: Content }) => (
          <Route key={path} path={path}>
            {isOpenTo(section, user.role) ? <Content /> : <Forbidden />}
          </Route>
        )),
      )}
      <Route path={/^\/(sign-in|sign-up)?$/}>
        <Redirect to={HOME} replace />
      </Route>
      <Route component={NotFound} />
    </Switch>
  );
}
