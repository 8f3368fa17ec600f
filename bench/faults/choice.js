/** The entries that the environment variable ONLY names, or else all. */
export function chosen(items) {
  const names = process.env.ONLY?.split(',') ?? Object.keys(items);
  const unknown = names.find((name) => !Object.hasOwn(items, name));
  if (unknown !== undefined) throw new Error(`ONLY may list ${Object.keys(items).join(', ')}, but has "${unknown}".`);
  return names.map((name) => [name, items[name]]);
}
