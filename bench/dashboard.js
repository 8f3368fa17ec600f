import { bytesLoaded, LAN_HOST, launchChromium, Visitor } from '../test/dashboard/support/visitor.js';
import { each, median, timeMs } from './calls.js';
import { newOldOrganisation } from './dashboard-routes.js';

const RUNS = Array(3).fill();

/** The dashboard in Chromium, for an organisation with a long past. */
export async function* dashboard({ service }) {
  const { admin } = await newOldOrganisation(service);
  const browser = await launchChromium();
  const signedInAt = async (url) => {
    const visitor = await Visitor.arrive(browser, url);
    await visitor.page.context().addCookies([...admin.cookies].map(([name, value]) => ({ name, value, url })));
    return visitor;
  };

  try {
    // Chromium asks for Brotli only where it trusts the connection.
    const origins = { brotli_kb: service.url, gzip_kb: service.url.replace('127.0.0.1', LAN_HOST) };
    for (const [path, title] of Object.entries({ '/': 'Speak', '/keys': 'API keys' })) {
      const sizes = await each(Object.entries(origins), async ([figure, origin]) => {
        const visitor = await signedInAt(origin);
        const bytes = await bytesLoaded(visitor, path, title);
        await visitor.page.close();
        return [figure, bytes / 1000];
      });
      yield [`first load, ${title}`, Object.fromEntries(sizes)];
    }

    const visitor = await signedInAt(service.url);
    const { page } = visitor;
    const until = (text) => page.waitForFunction((wanted) => globalThis.document.body.innerText.includes(wanted), text);
    const search = (text) => visitor.fill({ 'Search the text': text });
    const steps = {
      'History, loaded afresh': [() => page.goto('/history'), 'No99999:'],
      'History, the next page': [() => visitor.find('button', 'Older').dispatchEvent('click'), 'No99974:'],
      'History, a search for the oldest entry': [() => search('no0:'), 'No0:'],
      'History, a search that finds nothing': [() => search('marzipan'), 'Nothing matches'],
    };
    const runs = await each(RUNS, () =>
      each(Object.values(steps), ([act, shown]) => timeMs(() => act().then(() => until(shown)))),
    );
    for (const [index, label] of Object.keys(steps).entries()) {
      yield [label, { median_ms: median(runs.map((times) => times[index])) }];
    }
  } finally {
    await browser.close();
  }
}
