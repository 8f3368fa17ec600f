import type { Command } from 'commander';

const transfer = () => import('./transfer.js');

export function addTransferCommands(program: Command): void {
  program
    .command('backup')
    .description('copy the database and audio into a new folder, while the service runs')
    .argument('<folder>')
    .action(async (folder: string) => (await transfer()).backUpTo(folder));
  program
    .command('restore')
    .description('copy a backup into a new data folder, or into a new database and its object store')
    .argument('<folder>')
    .action(async (folder: string) => (await transfer()).restoreFrom(folder));
  program
    .command('move')
    .description('copy the data folder into PostgreSQL and the object store, and check the copy')
    .action(async () => (await transfer()).move());
}
