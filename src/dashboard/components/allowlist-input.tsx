import { TagsInput, type TagsInputProps } from '@mantine/core';

export const AllowlistInput = (props: TagsInputProps) => (
  <TagsInput
    label="Allowed addresses"
    description="Addresses or ranges, such as 10.0.0.0/8. With none, every address is admitted."
    placeholder="Add an address"
    splitChars={[',', ';', ' ', '\n']}
    {...props}
  />
);
