import { Container } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense } from 'react';
import { useLocation } from 'wouter';
import { SESSION_PATH } from '../api/cache.js';
import { fetchSession, SignedInContext } from '../api/session.js';
import { Failure } from '../components/states.js';
import { CrashBoundary } from './crash-boundary.js';
import { Layout } from './layout.js';

const Entrance = lazy(() => import('../pages/entrance/entrance.js'));

/** A link is followed even if someone else is signed in. */
const LINK_PATHS = ['/setup', '/invite', '/reset'];

export function App() {
  const [path] = useLocation();
  const { data: session, error, refetch } = useQuery({ queryKey: [SESSION_PATH], queryFn: fetchSession });
  if (!session) {
    return (
      <Container size="xs" py="xl" component="main">
        <Failure error={error} onRetry={refetch} />
      </Container>
    );
  }

  const { user, organisation } = session;
  return (
    <CrashBoundary>
      {user && organisation && !LINK_PATHS.includes(path) ? (
        <SignedInContext value={{ user, organisation }}>
          <Layout />
        </SignedInContext>
      ) : (
        <Suspense>
          <Entrance session={session} />
        </Suspense>
      )}
    </CrashBoundary>
  );
}
