import { succeeded } from './service.js';

/** Reads the metrics. Gives a function that adds up the series with a name and, if given, these labels. */
export async function scrape(service) {
  const text = await (await succeeded(service.fetch('/metrics'))).text();
  const series = [...text.matchAll(/^(\w+)(\{.*\})? (\S+)$/gm)];
  return (name, labels = {}) => {
    const wanted = Object.entries(labels).map(([label, value]) => `${label}="${value}"`);
    return series
      .filter(([, own, ownLabels = '']) => own === name && wanted.every((label) => ownLabels.includes(label)))
      .reduce((sum, [, , , value]) => sum + Number(value), 0);
  };
}

/** What is held for requests and sockets. All of it is 0 in an idle service. */
export async function heldBy(service) {
  const metric = await scrape(service);
  const names = ['queue_requests', 'queue_seconds', 'call_load', 'upload_memory_bytes', 'sockets'];
  return names.filter((name) => metric(`syrinx_${name}`) !== 0);
}
