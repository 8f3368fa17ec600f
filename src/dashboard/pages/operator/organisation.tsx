import { Button, Stack, Tabs } from '@mantine/core';
import { Wallet } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { useLocation, useParams } from 'wouter';
import { organisationPath } from '../../api/client.js';
import { useApi } from '../../api/queries.js';
import type { Balance, Organisation } from '../../api/types.js';
import { useDialog } from '../../components/dialogs.js';
import { Page } from '../../components/page.js';
import { Loaded, Loading } from '../../components/states.js';
import { capitalise } from '../../format.js';
import { Funds } from '../usage/funds.js';
import { Ledger } from '../usage/ledger.js';
import { TopUpDialog } from './top-up-dialog.js';

// Together they would take a first visit to this page over its budget.
const AuditPanel = lazy(async () => ({ default: (await import('../audit/audit-panel.js')).AuditPanel }));
const KeysPanel = lazy(async () => ({ default: (await import('../keys/keys-panel.js')).KeysPanel }));
const InvitesPanel = lazy(async () => ({ default: (await import('../members/invites-panel.js')).InvitesPanel }));
const MembersPanel = lazy(async () => ({ default: (await import('../members/members-panel.js')).MembersPanel }));
const SettingsPanel = lazy(async () => ({ default: (await import('../settings/settings-panel.js')).SettingsPanel }));
const Report = lazy(async () => ({ default: (await import('../usage/report.js')).Report }));

function FundsOf({ id }: { id: string }) {
  const balance = useApi<Balance>(`${organisationPath(id)}/balance`);
  return <Loaded query={balance}>{(loaded) => <Funds balance={loaded} />}</Loaded>;
}

const TABS: Record<string, (organisation: Organisation) => ReactNode> = {
  funds: ({ id }) => (
    <>
      <FundsOf id={id} />
      <Ledger organisationId={id} />
    </>
  ),
  usage: ({ id }) => <Report path="/v1/admin/usage" filter={{ organisation: id }} breakdowns={['model', 'key']} />,
  members: ({ id }) => (
    <>
      <MembersPanel organisationId={id} />
      <InvitesPanel organisationId={id} />
    </>
  ),
  keys: ({ id }) => <KeysPanel organisationId={id} />,
  audit: ({ id }) => <AuditPanel organisationId={id} />,
  settings: (organisation) => <SettingsPanel organisation={organisation} />,
};

export default function OrganisationPage() {
  const { id = '', tab = '' } = useParams();
  const [, navigate] = useLocation();
  const query = useApi<Organisation>(organisationPath(id));
  const [dialog, open] = useDialog();
  const { data: organisation } = query;
  const topUp = organisation && (
    <Button
      leftSection={<Wallet />}
      onClick={() => open((close) => <TopUpDialog organisation={organisation} onClose={close} />)}
    >
      Top up
    </Button>
  );

  return (
    <Page title={organisation?.name ?? 'Organisation'} description={id} actions={topUp}>
      <Loaded query={query}>
        {(loaded) => (
          <Tabs
            key={id}
            value={Object.hasOwn(TABS, tab) ? tab : 'funds'}
            onChange={(next) => navigate(`/operator/organisations/${id}/${next ?? ''}`)}
            keepMounted={false}
          >
            <Tabs.List>
              {Object.keys(TABS).map((name) => (
                <Tabs.Tab key={name} value={name} px={{ base: 7, xs: 'md' }} fz={{ base: 'xs', xs: 'sm' }}>
                  {capitalise(name)}
                </Tabs.Tab>
              ))}
            </Tabs.List>
            {Object.entries(TABS).map(([name, draw]) => (
              <Tabs.Panel key={name} value={name} pt="lg">
                <Suspense fallback={<Loading />}>
                  <Stack gap="lg">{draw(loaded)}</Stack>
                </Suspense>
              </Tabs.Panel>
            ))}
          </Tabs>
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}
