import { Button, PasswordInput, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useMutation } from '@tanstack/react-query';
import { signIn } from '../../api/session.js';
import { Form } from '../../components/form.js';
import { NewPassword } from '../../components/new-password.js';

const FIELDS = {
  name: (props: object) => <TextInput label="Your name" autoComplete="name" {...props} />,
  organisation: (props: object) => <TextInput label="Organisation" autoComplete="organization" {...props} />,
  email: (props: object) => (
    <TextInput label="Email" inputMode="email" autoComplete="username" autoCapitalize="none" {...props} />
  ),
  password: (props: object) => <PasswordInput label="Password" autoComplete="current-password" {...props} />,
  newPassword: NewPassword,
};
export type Field = keyof typeof FIELDS;

const nameOf = (field: Field) => (field === 'newPassword' ? 'password' : field);

interface Props {
  /** Under /v1/auth. */
  route: string;
  fields: Field[];
  action: string;
  token?: string;
  destination?: string;
}

/** A form that ends with the user signed in. */
export function EntranceForm({ route, fields, action, token, destination }: Props) {
  const form = useForm({ initialValues: Object.fromEntries(fields.map((field) => [nameOf(field), ''])) });
  const sending = useMutation({ mutationFn: () => signIn(route, { ...form.values, token }, destination) });
  const button = (
    <Button type="submit" loading={sending.isPending} mt={4}>
      {action}
    </Button>
  );
  return (
    <Form onSubmit={sending.mutate} error={sending.error} footer={button}>
      {fields.map((field, index) => {
        const Input = FIELDS[field];
        return <Input key={field} required autoFocus={index === 0} {...form.getInputProps(nameOf(field))} />;
      })}
    </Form>
  );
}
