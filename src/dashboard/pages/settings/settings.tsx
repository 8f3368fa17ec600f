import { organisationPath } from '../../api/client.js';
import { useApi } from '../../api/queries.js';
import { useSession } from '../../api/session.js';
import type { Organisation } from '../../api/types.js';
import { Page } from '../../components/page.js';
import { Loaded } from '../../components/states.js';
import { SettingsPanel } from './settings-panel.js';

export default function Settings() {
  const organisation = useApi<Organisation>(organisationPath(useSession().organisation.id));
  return (
    <Page title="Settings" description="These apply to every member and key of your organisation.">
      <Loaded query={organisation}>{(loaded) => <SettingsPanel organisation={loaded} />}</Loaded>
    </Page>
  );
}
