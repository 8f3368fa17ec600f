// PostgreSQL and an S3-compatible store, each on loopback ports of its own, until this process ends.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, chownSync, cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AwsClient } from 'aws4fetch';
import pg from 'pg';
import { findPostgres, findSeaweed, POSTGRES_FOLDER } from '../../scripts/lib/cluster-programs.js';
import { until } from './service.js';

const HOST = '127.0.0.1';
const NOBODY = { uid: 65_534, gid: 65_534 };

/** The servers that this machine lacks. */
export const ABSENT = [!findPostgres() && 'PostgreSQL', !findSeaweed() && 'SeaweedFS'].filter(Boolean);

function requireProgram(name) {
  if (ABSENT.includes(name)) throw new Error(`${name} is not installed: see "Tests" in docs/cluster.md.`);
}

/** Below the range that the kernel hands out, so that no connection takes one while its server restarts. */
export async function freePorts(count) {
  const ports = new Set();
  while (ports.size < count) {
    const port = randomInt(20_000, 32_000);
    const server = createServer().listen(port, HOST);
    const isFree = await once(server, 'listening').catch(() => false);
    await once(server.close(), 'close');
    if (isFree) ports.add(port);
  }
  return [...ports];
}

const daemons = new Set();
process.on('exit', () => {
  for (const daemon of daemons) daemon.remove();
});

/** A server in a folder of its own. Subclasses give `command` and `answers`. */
export class Daemon {
  folder = mkdtempSync(join(tmpdir(), 'syrinx-server-'));
  log = '';
  /** The quickest way to stop it that leaves nothing behind. */
  lastSignal = 'SIGKILL';

  constructor() {
    daemons.add(this);
    // ava ends a file that has timed out with a signal, which would skip the clean-up.
    if (daemons.size === 1) for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => process.exit(1));
  }

  async start() {
    const [program, args, options] = this.command();
    this.process = spawn(program, args, { cwd: this.folder, ...options });
    this.closed = once(this.process, 'close');
    for (const pipe of [this.process.stdout, this.process.stderr]) pipe.on('data', (text) => (this.log += text));
    await until(() => {
      if (this.process.exitCode !== null) throw new Error(`${program} did not start:\n${this.log}`);
      return this.answers().catch(() => false);
    });
    return this;
  }

  async stop(signal = this.lastSignal) {
    this.process.kill(signal);
    await this.closed;
  }

  remove() {
    this.process?.kill(this.lastSignal);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    daemons.delete(this);
  }
}

export class Postgres extends Daemon {
  lastSignal = 'SIGQUIT';
  password = randomBytes(12).toString('hex');
  /** It refuses to run as root. */
  user = process.getuid() === 0 ? NOBODY : {};
  databases = 0;

  /** Unless it is `durable`, it never waits for the disk, nor writes unasked. `parent` is the folder to keep its data in. */
  static async start({ durable = false, parent } = {}) {
    requireProgram('PostgreSQL');
    const server = new Postgres();
    [server.port] = await freePorts(1);
    server.durable = durable;
    server.data = join(parent ?? server.folder, 'data');
    server.initialise();
    return server.start();
  }

  initialise() {
    this.programs = findPostgres();
    chmodSync(this.folder, 0o755);
    mkdirSync(this.data);
    if (this.user.uid) chownSync(this.data, this.user.uid, this.user.gid);
    // Another user may not be let into the checkout.
    if (this.user.uid && this.programs.startsWith(POSTGRES_FOLDER)) {
      const filter = (path) => !/\/(bitcode|locale|man|doc)$/.test(path);
      cpSync(join(POSTGRES_FOLDER, 'usr'), join(this.folder, 'usr'), { recursive: true, filter });
      this.programs = this.programs.replace(POSTGRES_FOLDER, this.folder);
    }
    const passwordFile = join(this.folder, 'password');
    writeFileSync(passwordFile, this.password);
    chmodSync(passwordFile, 0o644);
    // A locale that does not sort by bytes, as on most real servers.
    const locale = ['--encoding=UTF8', '--locale=C', '--locale-provider=icu', '--icu-locale=en-US'];
    const access = ['--username=syrinx', '--auth=scram-sha-256', `--pwfile=${passwordFile}`];
    const options = { ...this.user, cwd: this.folder, stdio: 'pipe' };
    execFileSync(join(this.programs, 'initdb'), [...locale, ...access, '--no-sync', this.data], options);
    rmSync(passwordFile);
  }

  command() {
    const settings = {
      listen_addresses: HOST,
      port: this.port,
      unix_socket_directories: '',
      jit: 'off',
      fsync: this.durable ? 'on' : 'off',
      autovacuum: this.durable ? 'on' : 'off',
    };
    const args = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
    return [join(this.programs, 'postgres'), ['-D', this.data, ...args], this.user];
  }

  answers() {
    return this.query('select 1');
  }

  urlOf(database) {
    return `postgres://syrinx:${this.password}@${HOST}:${this.port}/${database}`;
  }

  async query(sql, url = this.urlOf('postgres')) {
    const client = new pg.Client(url).on('error', () => undefined);
    await client.connect();
    return (await client.query(sql).finally(() => client.end())).rows;
  }

  /** Gives its URL. */
  async newDatabase() {
    const name = `syrinx_${++this.databases}`;
    await this.query(`create database ${name} strategy file_copy`);
    return this.urlOf(name);
  }
}

/** SeaweedFS's servers, each of which has two ports. */
const PARTS = ['s3', 'master', 'volume', 'filer'];

export class ObjectStore extends Daemon {
  credentials = { accessKeyId: 'syrinx', secretAccessKey: randomBytes(12).toString('hex') };
  client = new AwsClient({ ...this.credentials, service: 's3', region: 'us-east-1', retries: 0 });

  static async start() {
    requireProgram('SeaweedFS');
    const server = new ObjectStore();
    server.ports = await freePorts(8);
    server.url = `http://${HOST}:${server.ports[0]}/audio`;
    const { accessKeyId: accessKey, secretAccessKey: secretKey } = server.credentials;
    const identity = { name: 'syrinx', credentials: [{ accessKey, secretKey }], actions: ['Admin'] };
    writeFileSync(join(server.folder, 's3.json'), JSON.stringify({ identities: [identity] }));
    return server.start();
  }

  command() {
    const ports = PARTS.flatMap((part, index) => [
      `-${part}.port=${this.ports[2 * index]}`,
      `-${part}.port.grpc=${this.ports[2 * index + 1]}`,
    ]);
    const args = [
      ...['server', '-s3', '-s3.config=s3.json', `-dir=${this.folder}`, `-ip=${HOST}`, `-ip.bind=${HOST}`, ...ports],
      ...['-master.telemetry=false', '-s3.port.iceberg=0', '-master.volumeSizeLimitMB=64', '-volume.max=30'],
      ...['-filer.localSocket=filer.sock', '-s3.localSocket=s3.sock'],
      ...['-volume.minFreeSpace=0', '-master.electionTimeout=100ms', '-master.heartbeatInterval=20ms'],
    ];
    // It would take credentials from the user's environment and settings from their home.
    const env = { HOME: this.folder, TMPDIR: this.folder };
    return [findSeaweed(), args, { env: { ...env, WEED_MASTER_VOLUME_GROWTH_COPY_1: '1' } }];
  }

  remove() {
    super.remove();
    // No option moves these.
    for (const [index, part] of PARTS.entries()) {
      rmSync(`/tmp/seaweedfs-${part}-grpc-${this.ports[2 * index + 1]}.sock`, { force: true });
    }
  }

  async answers() {
    const send = async (url, options) => (await this.client.fetch(url, options)).ok;
    await send(this.url, { method: 'PUT' });
    // It lets the first write through, and then holds up others until 15 s after its start.
    const write = () => send(`${this.url}/ready`, { method: 'PUT', body: 'x' });
    return (await write()) && (await write()) && send(`${this.url}/ready`);
  }

  /** The names of the objects whose names hold `part`. */
  async list(part) {
    const listing = await (await this.client.fetch(`${this.url}?list-type=2`)).text();
    return [...listing.matchAll(/<Key>(.*?)<\/Key>/g)].map(([, name]) => name).filter((name) => name.includes(part));
  }
}

/** The settings of a new installation on these servers. */
export async function newCluster({ postgres, objects }) {
  return {
    SYRINX_DATABASE_URL: await postgres.newDatabase(),
    SYRINX_S3_URL: objects.url,
    SYRINX_S3_ACCESS_KEY_ID: objects.credentials.accessKeyId,
    SYRINX_S3_SECRET_ACCESS_KEY: objects.credentials.secretAccessKey,
  };
}

export async function startServers(options) {
  const [objects, postgres] = await Promise.all([ObjectStore.start(), Postgres.start(options)]);
  return { postgres, objects };
}
