import { ActionIcon, Menu } from '@mantine/core';
import { Ellipsis, type LucideIcon } from 'lucide-react';

interface Choice {
  label: string;
  icon: LucideIcon;
  onClick: () => void;
}

/** The actions on one row of a table. One that does not apply is `false`. */
export function RowMenu({ name, choices }: { name: string; choices: (Choice | false)[] }) {
  return (
    <Menu position="bottom-end" shadow="md" withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" size={32} aria-label={`Actions for ${name}`}>
          <Ellipsis />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {choices
          .filter((choice) => choice !== false)
          .map(({ label, icon: Icon, onClick }) => (
            <Menu.Item key={label} leftSection={<Icon />} onClick={onClick}>
              {label}
            </Menu.Item>
          ))}
      </Menu.Dropdown>
    </Menu>
  );
}
