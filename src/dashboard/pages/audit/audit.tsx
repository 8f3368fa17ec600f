import { useSession } from '../../api/session.js';
import { Page } from '../../components/page.js';
import { AuditPanel } from './audit-panel.js';

export default function Audit() {
  const { isOperator } = useSession();
  return (
    <Page title="Audit log" description={`Who changed what, in ${isOperator ? 'every' : 'your'} organisation.`}>
      <AuditPanel />
    </Page>
  );
}
