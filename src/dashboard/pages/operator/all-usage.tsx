import { Page } from '../../components/page.js';
import { Report } from '../usage/report.js';

export default function AllUsage() {
  return (
    <Page title="All usage" description="Every organisation together.">
      <Report path="/v1/admin/usage" breakdowns={['model', 'organisation']} />
    </Page>
  );
}
