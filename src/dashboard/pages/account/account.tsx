import { PasswordInput, SimpleGrid, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { api } from '../../api/client.js';
import { useSession } from '../../api/session.js';
import { Facts } from '../../components/facts.js';
import { NewPassword } from '../../components/new-password.js';
import { Page, Panel } from '../../components/page.js';
import { SaveForm } from '../../components/save-form.js';
import { capitalise } from '../../format.js';

export default function Account() {
  const { user, organisation } = useSession();
  const profile = useForm({ initialValues: { name: user.name } });
  const passwords = useForm({ initialValues: { current_password: '', password: '' } });
  async function changePassword() {
    await api.post('/v1/auth/password', passwords.values);
    passwords.reset();
  }

  return (
    <Page title="Your account">
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
        <Panel title="Profile">
          <Facts facts={{ Email: user.email, Role: capitalise(user.role), Organisation: organisation.name }} />
          <SaveForm submit={() => api.patch('/v1/auth/user', profile.values)} confirmation="Your name is saved.">
            <TextInput label="Your name" autoComplete="name" required {...profile.getInputProps('name')} />
          </SaveForm>
        </Panel>
        <Panel title="Password" description="Changing it signs you out everywhere else.">
          <SaveForm action="Change password" submit={changePassword} confirmation="Your password is changed.">
            {/* Tells a password manager whose password this is. */}
            <input hidden readOnly autoComplete="username" value={user.email} />
            <PasswordInput
              label="Current password"
              autoComplete="current-password"
              required
              {...passwords.getInputProps('current_password')}
            />
            <NewPassword label="New password" {...passwords.getInputProps('password')} />
          </SaveForm>
        </Panel>
      </SimpleGrid>
    </Page>
  );
}
