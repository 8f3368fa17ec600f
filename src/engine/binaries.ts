import { fileURLToPath } from 'node:url';

/** Where the build puts the addon or a child program. */
export function binaryPath(name: string): string {
  return fileURLToPath(new URL(`../../build/Release/${name}`, import.meta.url));
}
