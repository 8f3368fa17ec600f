import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './shell.js';

/** The files at or under a path, relative to the project's root. */
export function filesUnder(path) {
  if (!statSync(join(ROOT, path)).isDirectory()) return [path];
  const names = readdirSync(join(ROOT, path)).sort();
  return names.flatMap((name) => filesUnder(join(path, name)));
}

/** Runs `step` unless it has already succeeded on these inputs and facts. The stamp lies among its outputs, and goes with them. */
export function unlessDone({ stamp, inputs, facts = '', force = false }, step) {
  const hash = createHash('sha256').update(process.versions.modules).update(facts);
  for (const file of inputs.flatMap(filesUnder)) hash.update(file).update(readFileSync(join(ROOT, file)));
  const fingerprint = hash.digest('hex');
  const path = join(ROOT, stamp);
  if (!force && existsSync(path) && readFileSync(path, 'utf8') === fingerprint) return;
  rmSync(path, { force: true });
  step();
  writeFileSync(path, fingerprint);
}
