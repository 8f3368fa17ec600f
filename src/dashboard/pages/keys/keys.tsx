import { useAccount } from '../../api/queries.js';
import { useSession } from '../../api/session.js';
import { Facts } from '../../components/facts.js';
import { describeLimits } from '../../components/limits-input.js';
import { Page, Panel } from '../../components/page.js';
import { Loaded } from '../../components/states.js';
import { KeysPanel } from './keys-panel.js';

export default function Keys() {
  const { organisation } = useSession();
  const account = useAccount();
  return (
    <Page
      title="API keys"
      description="Programs send a key as a bearer token. Keep it out of browsers and repositories."
    >
      <KeysPanel organisationId={organisation.id} />
      <Panel title="Your limits" description="Each key is counted by itself. Your operator can change a limit.">
        <Loaded query={account}>{({ limits }) => <Facts facts={describeLimits(limits)} />}</Loaded>
      </Panel>
    </Page>
  );
}
