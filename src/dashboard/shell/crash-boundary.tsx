import { Button } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { Empty } from '../components/states.js';

/** Catches a page that fails to draw, or whose code has gone since the service was upgraded. */
export class CrashBoundary extends Component<{ children: ReactNode }> {
  override state = { hasCrashed: false };

  static getDerivedStateFromError = () => ({ hasCrashed: true });

  override render() {
    if (!this.state.hasCrashed) return this.props.children;
    const reload = <Button onClick={() => location.reload()}>Reload</Button>;
    return (
      <Empty icon={TriangleAlert} title="This page could not be shown" action={reload}>
        The service may have been upgraded, or be out of reach. Reload to try again.
      </Empty>
    );
  }
}
