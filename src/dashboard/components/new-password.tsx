import { PasswordInput, type PasswordInputProps } from '@mantine/core';

export const NewPassword = (props: PasswordInputProps) => (
  <PasswordInput
    label="Password"
    description="At least 10 characters"
    autoComplete="new-password"
    required
    {...props}
  />
);
