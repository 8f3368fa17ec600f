import { useAccount } from '../../api/queries.js';
import { useSession } from '../../api/session.js';
import { Page } from '../../components/page.js';
import { Loaded } from '../../components/states.js';
import { Funds } from './funds.js';
import { Ledger } from './ledger.js';
import { Report } from './report.js';

export default function Usage() {
  const { organisation, isAdmin } = useSession();
  const account = useAccount();
  const whose = isAdmin ? 'what it has used' : 'what you and your keys have used';
  return (
    <Page title="Usage" description={`What your organisation has left, and ${whose}.`}>
      <Loaded query={account}>{(balance) => <Funds balance={balance} />}</Loaded>
      <Report path="/v1/usage" breakdowns={['model', 'key']} />
      {isAdmin && <Ledger organisationId={organisation.id} />}
    </Page>
  );
}
