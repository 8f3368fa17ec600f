import { useSession } from '../../api/session.js';
import { Page } from '../../components/page.js';
import { InvitesPanel } from './invites-panel.js';
import { MembersPanel } from './members-panel.js';

export default function Members() {
  const { organisation } = useSession();
  return (
    <Page title="Members" description={`The people who can sign in to ${organisation.name}.`}>
      <MembersPanel organisationId={organisation.id} />
      <InvitesPanel organisationId={organisation.id} />
    </Page>
  );
}
