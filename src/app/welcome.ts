import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Logger } from 'pino';

const curlLine = (url: string, key: string) =>
  `curl ${url}/v1/tts -H "Authorization: Bearer ${key}" -H 'Content-Type: application/json' ` +
  `-d '{"text": "Your speech service is up and running.", "voice_id": "af_heart"}' -o hello.wav`;

const shellQuote = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

async function writeSecret(path: string, secret: string): Promise<void> {
  await rm(path, { force: true });
  await writeFile(path, `${secret}\n`, { mode: 0o600, flag: 'wx', flush: true });
}

/** Hands over the set-up link as the key is. With none, set-up is over, and the file of an earlier start goes. */
export async function offerSetUp(link: string | undefined, dataDirectory: string, log: Logger): Promise<void> {
  const path = join(dataDirectory, 'setup-link');
  const again = 'syrinx users setup-link';
  if (link && !process.stdout.isTTY) {
    await writeSecret(path, link);
    log.warn({ path, again }, "the dashboard's set-up link is in a file, and lasts an hour");
    return;
  }
  await rm(path, { force: true });
  if (link)
    console.log(`\nMake your account for the dashboard within an hour, or later with "${again}":\n\n  ${link}\n`);
}

/** Gives the owner their key: on the terminal, or in a private file when the output may be going to a log. */
export async function welcomeOwner(key: string, url: string, dataDirectory: string, log: Logger): Promise<void> {
  if (process.stdout.isTTY) {
    const tryIt = 'Once the service is ready, try:';
    console.log(`\nYour API key, shown only this once:\n\n  ${key}\n\n${tryIt}\n\n  ${curlLine(url, key)}\n`);
    return;
  }
  const path = join(dataDirectory, 'owner-key');
  await writeSecret(path, key);
  log.warn({ path, try: curlLine(url, `$(cat ${shellQuote(path)})`) }, 'your API key is in a file');
}
