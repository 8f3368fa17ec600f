import type { ReactNode } from 'react';
import { Panel } from './page.js';
import classes from './workbench.module.css';

/** The work on the left and its settings on the right. On a phone they come before the work's last panel, its code. */
export function Workbench({ settings, children }: { settings: ReactNode; children: ReactNode }) {
  return (
    <div className={classes.workbench}>
      <div className={classes.work}>{children}</div>
      <Panel title="Settings">{settings}</Panel>
    </div>
  );
}
