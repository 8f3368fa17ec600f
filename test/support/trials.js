/** The options of a fast-check property. `npm run faults -- properties` sets another seed and more runs. */
export const trials = (runs) => ({
  seed: Number(process.env.PROPERTY_SEED ?? 1),
  numRuns: Math.ceil(runs * Number(process.env.PROPERTY_SCALE ?? 1)),
});
