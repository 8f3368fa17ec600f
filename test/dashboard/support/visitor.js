/* global axe, document, innerWidth */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import axeCore from 'axe-core';
import { chromium } from 'playwright-core';
import { PASSWORD } from '../../support/people.js';

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 375, height: 740 };

/** Turns off axe's rules whose findings are never serious, and would only be ignored. */
const LIGHT_RULES = axeCore._audit.rules
  .filter(({ impact }) => impact === 'minor' || impact === 'moderate')
  .map(({ id }) => [id, { enabled: false }]);

/** A name for the service that the browser does not trust as it does localhost, and so treats like a LAN address. */
export const LAN_HOST = 'speech.test';

/** `microphone` is a WAV file, which the fake device plays in a loop. No name resolves but the service's. */
export function launchChromium({ microphone } = {}) {
  const fakeDevice = ['--use-fake-device-for-media-stream', `--use-file-for-fake-audio-capture=${microphone}`];
  return chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    args: [
      `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
      '--no-proxy-server',
      // Or it draws on an emulated GPU, which costs far more than its own software does.
      '--disable-gpu',
      ...(microphone ? [...fakeDevice, '--use-fake-ui-for-media-stream'] : []),
    ],
  });
}

export const setUpLinkOf = (service) => readFileSync(join(service.dataFolder, 'setup-link'), 'utf8').trim();

/** A person at a browser of their own, who finds things by their roles and labels as a screen reader would. */
export class Visitor {
  /** Console errors, uncaught exceptions, requests to other hosts and what `inspect` finds. */
  #faults = [];

  static async arrive(browser, baseURL, options) {
    const settings = { baseURL, viewport: DESKTOP, locale: 'en-GB', reducedMotion: 'reduce', ...options };
    const context = await browser.newContext(settings);
    context.setDefaultTimeout(60_000);
    return new Visitor(await context.newPage(), baseURL);
  }

  constructor(page, origin) {
    this.page = page;
    this.dialog = page.getByRole('dialog');
    page.on('pageerror', (error) => this.#faults.push(error.stack));
    page.on('console', (message) => message.type() === 'error' && this.#faults.push(message.text()));
    page.on('request', (request) => {
      const url = new URL(request.url());
      if (url.protocol !== 'data:' && url.origin !== origin) this.#faults.push(`A request to ${url}`);
    });
  }

  /** What has gone wrong since this was last asked. The browser logs each refusal, which is given as its status. */
  takeFaults() {
    return this.#faults
      .splice(0)
      .map((fault) => Number(/^Failed to load .* status of (\d+)/.exec(fault)?.[1]) || fault);
  }

  find(role, name, within = this.page) {
    return within.getByRole(role, { name, exact: true });
  }

  press(name, within) {
    return this.find('button', name, within).click();
  }

  see(text, within = this.page) {
    return within.getByText(text).first().waitFor();
  }

  field(label) {
    // A required field's label ends in a star.
    return this.page.getByLabel(new RegExp(`^${label}( \\*)?$`)).and(this.page.locator('input, textarea'));
  }

  async fill(fields) {
    for (const [label, text] of Object.entries(fields)) await this.field(label).fill(text);
  }

  async choose(label, option) {
    await this.field(label).click();
    await this.find('option', option).click();
  }

  /** Sends the open dialog's form, and waits for it to close. */
  async submit(action, fields = {}) {
    await this.fill(fields);
    await this.press(action, this.dialog);
    await this.find('button', action, this.dialog).waitFor({ state: 'detached' });
  }

  /** Reads the key or link that is shown once, and puts it away. */
  async takeSecret() {
    const secret = await this.dialog.locator('code').textContent();
    await this.press('Done');
    return secret;
  }

  row(text) {
    return this.page.getByRole('row').filter({ hasText: text });
  }

  async chooseAction(name, action) {
    await this.press(`Actions for ${name}`);
    await this.find('menuitem', action).click();
  }

  /** The figure that stands under a label. */
  fact(label) {
    return this.page.locator(`dt:text-is("${label}") + dd`).filter({ hasNotText: '–' }).textContent();
  }

  /** Waits, in the page, until the player has reached a time. */
  async hear(seconds = 0.001) {
    const slider = await this.find('slider', 'Position').elementHandle();
    await this.page.waitForFunction(([{ valueAsNumber }, wanted]) => valueAsNumber >= wanted, [slider, seconds], {
      polling: 100,
    });
  }

  /** Slows uploads to so many bytes a second until `work` is done. */
  async withSlowUploads(uploadThroughput, work) {
    const network = await this.page.context().newCDPSession(this.page);
    const usual = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
    await network.send('Network.emulateNetworkConditions', { ...usual, uploadThroughput });
    await work();
    await network.send('Network.emulateNetworkConditions', usual);
  }

  /** Presses Cancel, and waits for the browser to give up its request to `path`. */
  cancel(path) {
    return Promise.all([
      this.page.waitForEvent('requestfailed', (request) => request.url().endsWith(path)),
      this.press('Cancel'),
    ]);
  }

  async download(click) {
    const [saved] = await Promise.all([this.page.waitForEvent('download'), click()]);
    return { name: saved.suggestedFilename(), bytes: readFileSync(await saved.path()) };
  }

  /** Waits for a page's heading, and for all that the page loads. */
  async reach(title) {
    await this.page.getByRole('heading', { level: 1, name: title, exact: true }).waitFor();
    await this.find('status', 'Loading').first().waitFor({ state: 'detached' });
  }

  async goTo(title) {
    await this.find('link', title, this.page.getByRole('navigation')).click();
    await this.reach(title);
  }

  async setUp(link, { name = 'Olive Marsh', email = 'olive@example.com' } = {}) {
    await this.page.goto(link);
    await this.fill({ 'Your name': name, Email: email, Password: PASSWORD });
    await this.press('Create account');
    await this.reach('Speak');
  }

  async signIn(email, password = PASSWORD) {
    await this.fill({ Email: email, Password: password });
    await this.press('Sign in');
  }

  /** Adds to the faults what axe finds serious or critical in the page as it stands, and a page wider than the screen. */
  async inspect() {
    if (await this.page.evaluate(() => typeof axe === 'undefined')) await this.page.evaluate(axeCore.source);
    const found = await this.page.evaluate(async (rules) => {
      // A colour that is still changing would be judged half way.
      const changes = document.getAnimations().filter(({ effect }) => effect.getTiming().iterations === 1);
      await Promise.allSettled(changes.map(({ finished }) => finished));
      const { violations } = await axe.run({ rules, resultTypes: ['violations'], preload: false });
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      const problems = serious.map(({ id, nodes: [node] }) => `${id}: ${node.html} ${node.failureSummary}`);
      if (document.documentElement.scrollWidth > innerWidth) problems.push('The page scrolls sideways.');
      return problems.map((problem) => `${document.title}: ${problem}`);
    }, Object.fromEntries(LIGHT_RULES));
    this.#faults.push(...found);
  }
}

/** The bytes that cross the network, headers included, while a new visitor opens a page and until it is quiet. */
export async function bytesLoaded(visitor, path, title) {
  const { page } = visitor;
  const sizes = [];
  page.on('requestfinished', (request) => sizes.push(request.sizes()));
  await page.goto(path);
  await visitor.reach(title);
  await page.waitForLoadState('networkidle');
  const all = await Promise.all(sizes);
  return all.reduce(
    (sum, { responseHeadersSize, responseBodySize }) => sum + responseHeadersSize + responseBodySize,
    0,
  );
}
