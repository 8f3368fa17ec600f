import { syrinx } from '../../test/support/service.js';

/** Runs the command line on the service's data folder. It must succeed. */
export async function command({ dataFolder }, args, input) {
  const { status, stdout, stderr } = await syrinx(args, { input, settings: { SYRINX_DATA_DIR: dataFolder } });
  if (status !== 0) throw new Error(`syrinx ${args[0]} failed: ${stderr}`);
  return stdout;
}
