import { Accordion, Button, Group } from '@mantine/core';
import { Download, SearchX } from 'lucide-react';
import { useState } from 'react';
import { useApi } from '../../api/queries.js';
import { Facts } from '../../components/facts.js';
import { Page, Panel } from '../../components/page.js';
import { matches, SearchInput } from '../../components/search-input.js';
import { Empty, Loaded } from '../../components/states.js';
import { Fields } from './fields.js';
import { fieldsOf, groupOperations, objectIn, type OpenApi, type Operation } from './openapi.js';
import { OperationDetails } from './operation-details.js';
import classes from './reference.module.css';

const DOCUMENT = '/openapi.json';

export default function Reference() {
  const query = useApi<OpenApi>(DOCUMENT, { staleTime: 'static' });
  const save = (
    <Button component="a" href={DOCUMENT} download variant="default" leftSection={<Download />}>
      OpenAPI
    </Button>
  );
  return (
    <Page
      title="API reference"
      description="Every HTTP route of this service, from its OpenAPI document."
      actions={save}
    >
      <Loaded query={query}>{(document) => <Routes document={document} />}</Loaded>
    </Page>
  );
}

function Routes({ document }: { document: OpenApi }) {
  const [search, setSearch] = useState('');
  const isFound = ({ method, path, summary }: Operation) => matches(`${method} ${path} ${summary}`, search);
  const groups = groupOperations(document)
    .map(([title, operations]) => ({ title, operations: operations.filter(isFound) }))
    .filter(({ operations }) => operations.length > 0);
  const refusal = fieldsOf(document.components.schemas.Error ?? {})[0]?.schema;

  return (
    <>
      <Panel>
        <Facts
          facts={{
            'Base address': location.origin,
            Authentication: 'Authorization: Bearer <key>',
            Version: document.info.version,
          }}
        />
        <Group>
          <SearchInput label="Search routes" value={search} onChange={setSearch} />
        </Group>
        {groups.length === 0 && (
          <Empty icon={SearchX} title="No route matches">
            Try a part of its path, such as “voices”.
          </Empty>
        )}
      </Panel>
      {groups.map((group) => (
        <OperationList key={group.title} {...group} />
      ))}
      <Panel
        title="Errors"
        description="A refusal has these fields under “error”. Branch on its code, since messages may change."
      >
        <Fields fields={fieldsOf(objectIn(refusal ?? {}) ?? {})} isReply />
      </Panel>
    </>
  );
}

function OperationList({ title, operations }: { title: string; operations: Operation[] }) {
  const [open, setOpen] = useState<string[]>([]);
  return (
    <Panel title={title}>
      <Accordion
        multiple
        value={open}
        onChange={setOpen}
        order={3}
        transitionDuration={0}
        classNames={{ item: classes.item, label: classes.route }}
      >
        {operations.map((operation) => (
          <Accordion.Item key={operation.operationId} value={operation.operationId}>
            <Accordion.Control px="xs">
              <b data-method={operation.method}>{operation.method}</b> <code>{operation.path}</code>{' '}
              <span>{operation.summary}</span>
            </Accordion.Control>
            <Accordion.Panel>
              {open.includes(operation.operationId) && <OperationDetails operation={operation} />}
            </Accordion.Panel>
          </Accordion.Item>
        ))}
      </Accordion>
    </Panel>
  );
}
