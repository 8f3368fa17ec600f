import type { Command } from 'commander';
import type { CloneOptions } from './clones.js';
import { listVoices } from './voices.js';

const loadClones = () => import('./clones.js');

const inOrganisation = (command: Command) => command.option('--org <id>', "the organisation (default: the owner's)");

export function addVoiceCommands(voices: Command): void {
  inOrganisation(voices.command('list', { isDefault: true }))
    .description('list the voices (the default)')
    .option('--published', 'list the Piper voices that can be pulled')
    .action(listVoices);
  inOrganisation(voices.command('create').alias('clone'))
    .description('clone a voice from a recording, and print its id')
    .argument('<file>', '5 to 60 s of one person speaking, or - for stdin')
    .requiredOption('--name <name>', 'what to call the voice')
    .requiredOption('--consent <statement>', 'your statement that the speaker agreed to this')
    .option('-l, --language <tag>', 'what it speaks when a request names no language (default: en-US)')
    .action(async (file: string, options: CloneOptions) => (await loadClones()).create(file, options));
  inOrganisation(voices.command('show <id>'))
    .description('print a cloned voice')
    .action(async (id: string, options: object) => (await loadClones()).show(id, options));
  inOrganisation(voices.command('delete <id>'))
    .description('delete a cloned voice and its recording')
    .action(async (id: string, options: object) => (await loadClones()).remove(id, options));
}
