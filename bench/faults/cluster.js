import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '../../test/support/accounts.js';
import { startReplicas } from '../../test/support/replicas.js';
import { Daemon, freePorts, newCluster, startServers } from '../../test/support/servers.js';
import { BILLING } from './traffic.js';

/** Takes the replicas in turn. */
class Nginx extends Daemon {
  static async start(replicas) {
    const proxy = new Nginx();
    const [port] = await freePorts(1);
    proxy.url = `http://127.0.0.1:${port}`;
    const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`);
    const servers = replicas.map(({ url }) => `server ${new URL(url).host} fail_timeout=2s;`);
    const configuration = `
      daemon off; master_process off; pid nginx.pid; events { worker_connections 1024; }
      http {
        access_log off; ${temporary.join(' ')}
        upstream syrinx { ${servers.join(' ')} keepalive 32; }
        server {
          listen 127.0.0.1:${port};
          location / {
            proxy_pass http://syrinx; proxy_http_version 1.1; proxy_set_header Connection "";
            add_header X-Replica $upstream_addr always;
          }
        }
      }`;
    writeFileSync(join(proxy.folder, 'nginx.conf'), configuration);
    return proxy.start();
  }

  command() {
    const PATH = `${process.env.PATH}:/usr/sbin`;
    return ['nginx', ['-p', this.folder, '-c', 'nginx.conf', '-e', 'stderr'], { env: { PATH } }];
  }

  async answers() {
    return (await fetch(`${this.url}/health/ready`)).ok;
  }
}

/** Two replicas behind nginx, with a PostgreSQL that waits for its disk. `owner` calls through the proxy. */
export async function startCluster(postgresOptions) {
  const { postgres, objects } = await startServers({ durable: true, ...postgresOptions });
  const settings = { ...(await newCluster({ postgres, objects })), ...BILLING, SYRINX_THREADS: '1' };
  const replicas = await startReplicas(2, settings);
  const nginx = await Nginx.start(replicas);
  const owner = new Client(Object.create(replicas[0], { url: { value: nginx.url } }));
  async function stop() {
    await Promise.all(replicas.map((replica) => replica.stop('SIGKILL')));
    for (const daemon of [nginx, objects, postgres]) await daemon.stop().finally(() => daemon.remove());
  }
  return { postgres, objects, replicas, owner, stop };
}
