import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '../../../test/support/accounts.js';
import { newPerson } from '../../../test/support/people.js';
import { Service, succeeded, temporaryFolder } from '../../../test/support/service.js';

export const summary = 'Schemathesis on the OpenAPI document (needs it on the PATH)';

const LEFT_OUT = [
  // It would download from the hub.
  'downloadModel',
  // These would have every later request refused.
  'setMaintenance',
  'signOut',
];

// The document gives a request's structure. The service also judges values, and takes "true" for true and null for
// nothing, so it neither accepts all that fits the document nor refuses all else.
const CHECKS = ['--checks=all', '--exclude-checks=positive_data_acceptance,negative_data_rejection'];

/** Real things to work on, so that requests get past a 404, and the run cannot revoke the key that it uses. */
async function configurationFor(service) {
  const owner = new Client(service);
  const customer = await owner.newCustomer();
  const [person, other] = [
    await newPerson(owner, customer.organisation, 'member'),
    await newPerson(owner, customer.organisation, 'member'),
  ];
  await service.say('Hello.');
  const pinned = (path, id) => `[[operations]]\ninclude-path-regex = "^${path}"\nparameters = { "path.id" = "${id}" }`;
  const cookie = [...person.cookies].map((pair) => pair.join('=')).join('; ');
  return [
    `headers = { Authorization = "Bearer ${service.key}" }`,
    pinned('/v1/admin/organisations/', customer.organisation),
    pinned('/v1/admin/keys/', customer.id),
    pinned('/v1/admin/members/', other.id),
    `[[operations]]\ninclude-path-regex = "^/v1/auth/"\nheaders = { Cookie = "${cookie}", Origin = "${service.url}" }`,
  ].join('\n');
}

export default async function* ({ seconds = 120 }) {
  // Short texts keep the run on the interface, and off the models.
  const service = await Service.start({ SYRINX_MAX_TEXT_CHARACTERS: '20', SYRINX_SIGN_UP: 'on' });
  try {
    const cwd = temporaryFolder();
    writeFileSync(join(cwd, 'schemathesis.toml'), await configurationFor(service));
    writeFileSync(join(cwd, 'openapi.json'), await (await succeeded(service.fetch('/openapi.json'))).text());
    const args = [
      ...['run', 'openapi.json', `--url=${service.url}`, `--max-time=${Math.ceil(seconds)}`, '--max-redirects=0'],
      ...['--no-shrink', '--warnings=off', '--suppress-health-check=all', ...CHECKS],
      ...LEFT_OUT.map((id) => `--exclude-operation-id=${id}`),
      ...(process.env.ONLY ? [`--phases=${process.env.ONLY}`] : []),
    ];
    const [status] = await once(spawn('schemathesis', args, { cwd, stdio: 'inherit' }), 'close');

    const requests = service.log.filter(({ msg }) => msg === 'request');
    const limited = requests.filter(({ status }) => status === 429);
    const countOf = (hundreds) => requests.filter(({ status }) => Math.floor(status / 100) === hundreds).length;
    yield ['replies', { '2xx': countOf(2), '4xx': countOf(4), '5xx': countOf(5), 'of them 429': limited.length }];
    await succeeded(service.fetch('/v1/admin/status'));
    assert.deepEqual(
      requests.filter(({ status }) => status === 500),
      [],
    );
    assert.equal(status, 0, 'Schemathesis found the faults above.');
  } finally {
    await service.stop('SIGKILL');
  }
}
