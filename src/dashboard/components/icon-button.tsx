import { ActionIcon, type ActionIconProps } from '@mantine/core';
import type { LucideIcon } from 'lucide-react';

interface Props extends ActionIconProps {
  icon: LucideIcon;
  label: string;
  onClick?: () => void;
  /** Makes it a link that saves this address. */
  download?: { href: string; name: string };
}

export function IconButton({ icon: Icon, label, download, ...rest }: Props) {
  const props = {
    variant: 'subtle',
    color: 'gray',
    size: 32,
    title: label,
    'aria-label': label,
    children: <Icon />,
    ...rest,
  };
  if (!download) return <ActionIcon {...props} />;
  return <ActionIcon component="a" href={download.href} download={download.name} {...props} />;
}
