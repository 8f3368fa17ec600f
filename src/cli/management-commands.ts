import { Argument, type Command, InvalidArgumentError } from 'commander';

const loadKeys = () => import('./keys.js');
const loadOrgs = () => import('./orgs.js');
const loadUsers = () => import('./users.js');
const loadOperate = () => import('./operate.js');

const asList = (text: string) => (text.trim() === '' ? [] : text.split(',').map((item) => item.trim()));
const asNumber = (text: string) => (text.trim() === '' || Number.isNaN(Number(text)) ? text : Number(text));

function asJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError('Expected JSON, such as {"requests_per_minute": 60}.');
  }
}

const withAccessOptions = (command: Command) =>
  command
    .option('--allowlist <ranges>', 'addresses and CIDR ranges, separated by commas; "" admits all', asList)
    .option('--limits <json>', 'such as \'{"requests_per_minute": 60, "concurrency": 2}\'', asJson);

const withKeyOptions = (command: Command) =>
  withAccessOptions(command)
    .option('--scopes <scopes>', 'of tts, stt, voices, admin and operator, separated by commas', asList)
    .option('--expires-at <time>', 'an ISO 8601 date or time, or "none"');

const withOrgOptions = (command: Command) =>
  withAccessOptions(command)
    .option('--billing <kind>', 'prepaid or metered')
    .option('--history-days <days>', '0 turns History off, and "none" follows the settings', asNumber)
    .option('--history-max-bytes <bytes>', '"none" follows the settings', asNumber);

const withPageOptions = (command: Command) =>
  command
    .option('--limit <count>', 'how many to print, up to 200 (default: 50)')
    .option('--before <number>', 'start below this entry')
    .option('--json', 'print every field');

function addKeyCommands(keys: Command): void {
  withKeyOptions(keys.command('create'))
    .description('print a new key, by default with the scopes tts, stt and voices')
    .requiredOption('--name <name>', 'what the key is for')
    .option('--org <id>', "its organisation (default: the owner's)")
    .action(async (options: object) => (await loadKeys()).create(options));
  keys
    .command('list')
    .description("list an organisation's keys")
    .option('--org <id>', "the organisation (default: the owner's)")
    .option('--json', 'print every field')
    .action(async (options: object) => (await loadKeys()).list(options));
  withKeyOptions(keys.command('update <id>'))
    .description('change a key')
    .option('--name <name>', 'what the key is for')
    .action(async (id: string, options: object) => (await loadKeys()).update(id, options));
  keys
    .command('revoke <id>')
    .description('stop a key for good, and its requests in progress')
    .action(async (id: string) => (await loadKeys()).revoke(id));
  keys
    .command('delete <id>')
    .description('stop a key and remove it from the list')
    .action(async (id: string) => (await loadKeys()).remove(id));
}

function addOrgCommands(orgs: Command): void {
  withOrgOptions(orgs.command('create'))
    .description('make an organisation, by default a prepaid one, and print its id')
    .requiredOption('--name <name>', 'its name')
    .action(async (options: object) => (await loadOrgs()).create(options));
  orgs
    .command('list')
    .description('list the organisations')
    .option('--json', 'print every field')
    .action(async (options: object) => (await loadOrgs()).list(options));
  orgs
    .command('show <id>')
    .description('print an organisation and its funds')
    .action(async (id: string) => (await loadOrgs()).show(id));
  withOrgOptions(orgs.command('update <id>'))
    .description('change an organisation')
    .option('--name <name>', 'its name')
    .action(async (id: string, options: object) => (await loadOrgs()).update(id, options));
  orgs
    .command('top-up <id>')
    .description('add to a balance')
    .requiredOption('--amount <amount>', 'such as 25.00; a negative one corrects a mistake')
    .requiredOption('--reference <text>', "such as the payment's id; a repeat adds nothing")
    .action(async (id: string, options: object) => (await loadOrgs()).topUp(id, options));
  withPageOptions(orgs.command('ledger <id>'))
    .description('list the latest charges and top-ups')
    .action(async (id: string, options: object) => (await loadOrgs()).ledger(id, options));
}

function addUserCommands(users: Command): void {
  users
    .command('setup-link')
    .description('print a link at which the first operator makes their account')
    .action(async () => (await loadUsers()).setUpLink());
  users
    .command('invite <email>')
    .description('print a link at which someone joins')
    .option('--org <id>', "their organisation (default: the owner's)")
    .option('--role <role>', 'member, admin or operator (default: member)')
    .action(async (email: string, options: object) => (await loadUsers()).invite(email, options));
  users
    .command('reset-password <email>')
    .description('print a link at which someone chooses a new password')
    .action(async (email: string) => (await loadUsers()).resetPassword(email));
  users
    .command('list')
    .description("list an organisation's members")
    .option('--org <id>', "the organisation (default: the owner's)")
    .option('--json', 'print every field')
    .action(async (options: object) => (await loadUsers()).list(options));
  users
    .command('update <email>')
    .description("change someone's role or limits")
    .option('--role <role>', 'member, admin or operator')
    .option('--limits <json>', 'as for a key', asJson)
    .action(async (email: string, options: object) => (await loadUsers()).update(email, options));
  users
    .command('remove <email>')
    .description("delete someone's account, and revoke their keys")
    .action(async (email: string) => (await loadUsers()).remove(email));
}

export function addManagementCommands(program: Command): void {
  addKeyCommands(program.command('keys').description('manage API keys'));
  addUserCommands(program.command('users').description('manage the people who sign in to the dashboard'));
  addOrgCommands(program.command('orgs').description('manage organisations and their funds'));
  program
    .command('usage')
    .description('print usage by day, key and model')
    .option('--org <id>', 'one organisation (default: all)')
    .option('--key <id>', 'one key')
    .option('--model <id>', 'one model')
    .option('--from <date>', 'the first day, in UTC (default: the first of the month)')
    .option('--to <date>', 'the last day (default: today)')
    .option('--json', 'print JSON')
    .option('--csv', 'print CSV')
    .action(async (options: object) => (await loadOperate()).usage(options));
  withPageOptions(program.command('audit'))
    .description('list the latest changes')
    .option('--org <id>', 'one organisation (default: all)')
    .action(async (options: object) => (await loadOperate()).audit(options));
  program
    .command('maintenance')
    .description('show or set maintenance mode, in which speech requests get 503')
    .addArgument(new Argument('[state]').choices(['on', 'off']))
    .option('--message <text>', 'what refused callers are told')
    .action(async (state: 'on' | 'off' | undefined, options: object) =>
      (await loadOperate()).maintenance(state, options),
    );
}
