import { NavLink, Text } from '@mantine/core';
import { Link, useLocation } from 'wouter';
import { useSession } from '../api/session.js';
import classes from './layout.module.css';
import { isOpenTo, SECTIONS } from './sections.js';

export function Navigation({ onNavigate }: { onNavigate: () => void }) {
  const [current] = useLocation();
  const { user } = useSession();
  return SECTIONS.filter((section) => isOpenTo(section, user.role)).map(({ title, destinations }) => (
    <div key={title} role="group" aria-label={title}>
      <Text size="xs" c="dimmed" fw={500} px="sm" pb={4} aria-hidden>
        {title}
      </Text>
      {destinations.map(
        ({ path, link }) =>
          link && (
            <NavLink
              key={path}
              component={Link}
              href={path}
              label={link.label}
              leftSection={<link.icon />}
              className={classes.link}
              aria-current={current.startsWith(path) ? 'page' : undefined}
              onClick={onNavigate}
            />
          ),
      )}
    </div>
  ));
}
