import { Radio, type RadioGroupProps, Stack } from '@mantine/core';

export const BillingInput = (props: Omit<RadioGroupProps, 'children'>) => (
  <Radio.Group label="Billing" {...props}>
    <Stack gap="xs" mt={6}>
      <Radio
        value="prepaid"
        label="Prepaid"
        description="Paid models stop when the allowance and the balance are used up"
      />
      <Radio value="metered" label="Metered" description="Use is recorded, and the balance may go below zero" />
    </Stack>
  </Radio.Group>
);
