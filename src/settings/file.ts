import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseEnv } from 'node:util';
import { systemReason } from '../errors.js';
import { decodeText } from '../text-encoding.js';
import { absolute, isSetting } from './variables.js';

/** Node's parser gets one trimmed line at a time: given more, it misreads indented comments and drops faulty lines. */
function parseLine(line: string, number: number): [string, string] {
  const [name, value = ''] = Object.entries(parseEnv(line))[0] ?? [];
  if (name === undefined || !/^\w+$/.test(name)) throw new Error(`line ${number} is not NAME=value`);
  // Unlike the environment, the file is ours alone, so a name that we do not know is a mistake.
  if (!isSetting(name)) throw new Error(`there is no setting ${name}`);
  return [name, value];
}

/** Paths are relative to the file, so that the service and a command find the same ones from wherever they run. */
export function readSettingsFile(path: string): NodeJS.Dict<string> {
  try {
    const lines = decodeText(readFileSync(path))
      .split(/\r\n?|\n/)
      .map((line) => line.trim());
    const entries = lines.flatMap((line, index) => (/^[^#]/.test(line) ? [parseLine(line, index + 1)] : []));
    return Object.fromEntries(
      entries.map(([name, value]) => [
        name,
        value && /_(DIR|FILE)$/.test(name) ? absolute(value, dirname(path)) : value,
      ]),
    );
  } catch (cause) {
    throw new Error(`Could not use ${path} (SYRINX_SETTINGS_FILE): ${systemReason(cause)}`, { cause });
  }
}
