import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Service } from './service.js';

/** Starts replicas together. Only one of all is given the owner's key, so later ones need it passed as `key`. */
export async function startReplicas(count, settings, key) {
  const replicas = await Promise.all(Array.from({ length: count }, () => Service.start(settings, { key: null })));
  const issued = replicas.map(({ dataFolder }) => join(dataFolder, 'owner-key')).filter(existsSync);
  if (issued.length !== (key ? 0 : 1)) throw new Error(`The owner's key was issued ${issued.length} times.`);
  for (const replica of replicas) replica.key = key ?? readFileSync(issued[0], 'utf8').trim();
  return replicas;
}
