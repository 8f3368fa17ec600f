import { AppShell, Burger, Container, Group } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Suspense, useRef } from 'react';
import { useLocation } from 'wouter';
import { Loading } from '../components/states.js';
import { AccountMenu } from './account-menu.js';
import { Brand } from './brand.js';
import { CrashBoundary } from './crash-boundary.js';
import classes from './layout.module.css';
import { Navigation } from './navigation.js';
import { Routes } from './routes.js';

export function Layout() {
  const [path] = useLocation();
  const [isMenuOpen, menu] = useDisclosure();
  const main = useRef<HTMLElement>(null);
  const arrive = () => {
    menu.close();
    scrollTo({ top: 0 });
    main.current?.focus({ preventScroll: true });
  };

  return (
    <AppShell
      header={{ height: 56 }}
      navbar={{ width: 232, breakpoint: 'sm', collapsed: { mobile: !isMenuOpen } }}
      transitionDuration={0}
      className={classes.shell}
    >
      <AppShell.Header px="md">
        <a href="#main" className={classes.skip}>
          Skip to the page
        </a>
        <Group h="100%" gap="sm" wrap="nowrap">
          <Burger
            opened={isMenuOpen}
            onClick={menu.toggle}
            hiddenFrom="sm"
            size="sm"
            aria-label="Navigation"
            aria-expanded={isMenuOpen}
          />
          <Brand />
          <AccountMenu onNavigate={arrive} />
        </Group>
      </AppShell.Header>
      <AppShell.Navbar className={classes.navbar} data-open={isMenuOpen}>
        <Navigation onNavigate={arrive} />
      </AppShell.Navbar>
      <AppShell.Main id="main" ref={main} tabIndex={-1} className={classes.main}>
        <Container size={1180} px={{ base: 'md', md: 'xl' }} py={{ base: 'lg', md: 'xl' }}>
          <CrashBoundary key={path.split('/')[1]}>
            <Suspense fallback={<Loading />}>
              <Routes />
            </Suspense>
          </CrashBoundary>
        </Container>
      </AppShell.Main>
    </AppShell>
  );
}
