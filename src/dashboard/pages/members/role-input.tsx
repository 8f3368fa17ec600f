import { Radio, type RadioGroupProps, Stack } from '@mantine/core';
import { useSession } from '../../api/session.js';
import type { Role } from '../../api/types.js';
import { capitalise } from '../../format.js';

const ROLES: Record<Role, string> = {
  member: 'Uses speech and voices, and has their own keys, History and usage',
  admin: "Also manages the organisation's members, keys and settings",
  operator: 'Also manages every organisation, the money and the models',
};

export function RoleInput(props: Omit<RadioGroupProps, 'children'>) {
  const { isOperator } = useSession();
  return (
    <Radio.Group label="Role" {...props}>
      <Stack gap="xs" mt={6}>
        {Object.entries(ROLES).map(
          ([role, permits]) =>
            (role !== 'operator' || isOperator) && (
              <Radio key={role} value={role} label={capitalise(role)} description={permits} />
            ),
        )}
      </Stack>
    </Radio.Group>
  );
}
