// One person's way from the set-up link to their usage. Each test goes on from where the last one ended.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import test from 'ava';
import { Client } from '../support/accounts.js';
import { audioFile, joined, probe, samplesOf, silence } from '../support/audio.js';
import { Service, succeeded, temporaryFolder, until } from '../support/service.js';
import { stepsOf } from './support/steps.js';
import { DESKTOP, launchChromium, PHONE, setUpLinkOf, Visitor } from './support/visitor.js';

const FIRST_LINE = 'The ferry leaves the harbour at seven, and the crossing takes about an hour in calm weather.';
const SECOND_LINE = 'Then we should pack the bicycles tonight, before it gets dark outside.';
/** Markup, and what a shell, Python or JavaScript would take for code. */
const AWKWARD = `It's <img src=x onerror=alert(1)> "café" $HOME \\n time.`;

const service = await Service.start();
const owner = new Client(service);
const folder = temporaryFolder();
const [first, second] = [
  await samplesOf(await service.say(FIRST_LINE, { history: false })),
  await samplesOf(await service.say(SECOND_LINE, { history: false, voice_id: 'bm_george' })),
];
const talk = await audioFile(joined(first, silence(0.6), second), 'wav');
writeFileSync(join(folder, 'talk.wav'), talk);
writeFileSync(join(folder, 'voice.wav'), await audioFile(joined(first, silence(0.8)), 'wav'));

const browser = await launchChromium({ microphone: join(folder, 'voice.wav') });
const olive = await Visitor.arrive(browser, service.url);
const { page } = olive;
const focused = page.locator(':focus');
let key;

const step = stepsOf(olive);
test.after.always(() => browser.close());

step('the set-up link makes the operator, and the front door asks for it until then', async (t) => {
  await page.goto('/');
  await olive.reach('Finish setting up');
  await page.goto(setUpLinkOf(service));
  await olive.reach('Welcome to Syrinx');
  await olive.inspect();
  await olive.setUp(setUpLinkOf(service));
  t.is(page.url(), `${service.url}/speak`);
});

/** By keyboard, which needs the focus to stay on the button. */
async function record(seconds) {
  await olive.find('button', 'Record').press('Enter');
  await page.locator('p', { hasText: new RegExp(`^0:(0[${seconds}-9]|[1-5]\\d)$`) }).waitFor();
  await page.keyboard.press('Enter');
  await olive.see('recording.webm');
  await focused.and(olive.find('button', 'Record')).waitFor();
}

step('a clone whose upload is cancelled is not made', async (t) => {
  await olive.goTo('Voices');
  await olive.press('Clone a voice');
  await page.setInputFiles('[type=file]', join(folder, 'voice.wav'));
  await olive.fill({ Name: 'Unwanted', Consent: 'None.' });
  await olive.withSlowUploads(20_000, async () => {
    await olive.press('Create clone');
    await olive.cancel('/v1/voices');
  });
  t.false((await owner.call('GET /v1/voices')).data.some(({ kind }) => kind === 'cloned'));
});

// Enrolment takes a while, so it runs beside the tests that follow.
step('a clone is recorded, can be heard first, and starts to enrol', async () => {
  await olive.press('Clone a voice');
  await record(6);
  await olive.press('Listen to recording.webm');
  await olive.press('Pause recording.webm');
  await olive.inspect();
  await olive.submit('Create clone', { Name: 'Ferry <b>voice</b>', Consent: 'A synthetic voice.' });
  await olive.see('Enrolling', olive.row('Ferry <b>voice</b>'));
});

step('a new key is shown once, and has the scopes, addresses, expiry and limits that were given', async (t) => {
  await olive.goTo('API keys');
  await olive.press('Create key');
  await olive.field('voices').uncheck();
  await olive.fill({
    Name: 'Kiosk',
    'Allowed addresses': '127.0.0.0/8',
    Expires: '2099-01-31',
    'Requests at once': '3',
  });
  await olive.field('Requests a day').pressSequentially('1,000');
  await olive.field('Audio minutes a day').pressSequentially('1,200.5');
  await olive.inspect();
  await olive.submit('Create');
  key = await olive.takeSecret();

  const { key_id } = await new Client(service, key).call('GET /v1/account');
  t.like(await owner.call(`GET /v1/admin/keys/${key_id}`), {
    scopes: ['tts', 'stt'],
    allowlist: ['127.0.0.0/8'],
    expires_at: '2099-01-31T00:00:00.000Z',
    limits: { concurrency: 3, requests_per_day: 1000, audio_minutes_per_day: 1200.5 },
  });
  await olive.see(`Ends in ${key.slice(-4)}`, olive.row('Kiosk'));
  t.false((await page.content()).includes(key));
});

step('speech plays while it streams, and is billed once and downloaded in the chosen format', async (t) => {
  await olive.goTo('Speak');
  await olive.choose('Language', 'English (United Kingdom)');
  await olive.press('Preview Emma');
  await olive.find('button', 'Pause Emma').waitFor();
  await olive.field('Emma').check();
  await olive.choose('Format', 'FLAC');
  await olive.fill({ Text: `${FIRST_LINE} ${SECOND_LINE}` });
  await olive.field('Text').press('Control+Enter');
  await olive.hear();
  t.regex(await olive.fact('First audio'), /^[\d,]+ ms$/);

  const cost = await olive.fact('Cost');
  const { name, bytes } = await olive.download(() => olive.find('link', 'Download FLAC').click());
  const { data: entries } = await owner.call('GET /v1/history');
  t.like(entries, [{ voice_id: 'bf_emma', output_format: 'flac', bytes: bytes.length }]);
  t.is(entries.length, 1, 'A preview is not kept.');
  t.is(name, 'speech.flac');
  t.is(parseFloat(cost), Number((await owner.call(`GET /v1/requests/${entries[0].request_id}`)).cost));
  t.is(await olive.fact('Length'), `${Number(entries[0].duration_s.toFixed(1))} s`);
  await olive.inspect();
});

step('playback does not wait for the end of a stream, and Stop ends it', async (t) => {
  await olive.fill({ Text: `${SECOND_LINE} `.repeat(130) });
  await olive.press('Speak');
  await olive.find('button', 'Download').waitFor();
  await olive.hear();
  await olive.press('Stop');
  const { bytes } = await olive.download(() => olive.press('Download WAV'));
  t.like(await probe(bytes), { codec_name: 'pcm_s16le', sample_rate: '24000' });
});

/** pip carries a copy of requests. */
const WITH_REQUESTS = "import sys, pip._vendor.requests as r; sys.modules['requests'] = r\n";
const INTERPRETERS = {
  curl: (code) => ['sh', ['-c', code]],
  Python: (code) => ['python3', ['-c', WITH_REQUESTS + code]],
  Node: (code) => [process.execPath, ['--input-type=module', '-e', code]],
};

/** Runs each of the page's samples as it is shown, and gives what it prints. */
async function* runSamples() {
  for (const [language, commandFor] of Object.entries(INTERPRETERS)) {
    await olive.find('tab', language).click();
    const code = await olive.find('tabpanel', language).textContent();
    const env = { PATH: process.env.PATH, SYRINX_API_KEY: key };
    yield (await promisify(execFile)(...commandFor(code), { cwd: folder, env })).stdout;
  }
}

step('the samples in curl, Python and Node make the same call, whatever the text holds', async (t) => {
  await olive.fill({ Text: AWKWARD });
  await olive.choose('Format', 'WAV');
  let runs = 0;
  for await (const printed of runSamples()) {
    runs++;
    const kept = async () => (await new Client(service, key).call('GET /v1/history')).data;
    const [entry] = await until(async () => (await kept()).length === runs && kept());
    t.like(entry, { text: AWKWARD, voice_id: 'bf_emma', bytes: readFileSync(join(folder, 'speech.wav')).length });
    t.is(printed, '');
  }
});

step('History shows text as text, and searches, plays, downloads and deletes', async (t) => {
  const bare = await service.say('Bare samples.', { output_format: 'pcm' });
  await until(async () => (await owner.call('GET /v1/history?search=bare')).data.length);
  await olive.goTo('History');
  await olive.see(AWKWARD);

  for (const text of ['BICYCLES ferry', 'bare']) {
    await olive.fill({ 'Search the text': text });
    const row = olive.row(text.split(' ')[0]);
    await until(async () => (await page.getByRole('row').count()) === 2 && (await row.count()) === 1);
    await olive.press('Play', row);
    await olive.hear();
    await page.keyboard.press('Escape');
  }
  t.deepEqual((await olive.download(() => olive.find('link', 'Download').click())).bytes, bare);
  await olive.press('Delete');
  await olive.submit('Delete');
  await olive.see('Nothing matches');
});

async function assertExports(t, fields) {
  for (const [label, transcript_format] of Object.entries({ Text: 'text', SRT: 'srt', VTT: 'vtt' })) {
    await olive.press('Export');
    const { bytes } = await olive.download(() => olive.find('menuitem', label).click());
    t.is(bytes.toString(), await (await succeeded(service.stt(talk, { ...fields, transcript_format }))).text());
  }
}

step("a dropped file is transcribed by speaker, a word seeks, and the exports are the service's own", async (t) => {
  await olive.goTo('Transcribe');
  const dataTransfer = await page.evaluateHandle((base64) => {
    const dropped = new globalThis.DataTransfer();
    dropped.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], 'talk.wav'));
    return dropped;
  }, talk.toString('base64'));
  await page.getByText('Drop an audio file here').dispatchEvent('drop', { dataTransfer });
  await page.getByLabel('Tell speakers apart').click();
  await olive.press('Transcribe');
  const colourOf = (speaker) => page.getByText(speaker).evaluate((name) => globalThis.getComputedStyle(name).color);
  t.not(await colourOf('Speaker 1'), await colourOf('Speaker 2'));

  await olive.press('Export');
  const { name, bytes } = await olive.download(() => olive.find('menuitem', 'JSON').click());
  const { start } = JSON.parse(bytes).words.find(({ text }) => text === 'bicycles');
  t.is(name, 'talk.json');
  await page.getByText('bicycles', { exact: true }).click();
  await olive.hear(start - 0.01);
  await olive.see('outside', page.locator('p:has([aria-current])').locator('[aria-current]'));
  await olive.inspect();
  await assertExports(t, { diarize: true });

  await page.getByLabel('Tell speakers apart').click();
  await olive.press('Transcribe');
  await page.getByText('Speaker 1').waitFor({ state: 'detached' });
  await assertExports(t, {});
  for await (const printed of runSamples()) t.regex(JSON.parse(printed).text, /bicycles/);
});

step(
  'a long transcript marks people who talk at once, lets its reader scroll away, and is one stop for Tab',
  async (t) => {
    // Recognising this much would take minutes, so the reply is made up. Each segment runs into the next.
    const segments = Array.from({ length: 400 }, (_, index) => {
      const words = [0, 1, 2].map((place) => {
        const start = 2 * index + 1.25 * place;
        return { text: `w${index}.${place}`, start, end: start + 1, confidence: 1 };
      });
      const text = words.map((word) => word.text).join(' ');
      return {
        text,
        start: words[0].start,
        end: words[2].end,
        speaker: `SPEAKER_0${index % 4}`,
        language: null,
        words,
      };
    });
    const words = segments.flatMap((segment) => segment.words);
    const json = { text: 'w', language: 'de', duration_s: 802, confidence: 1, latency_ms: 1, segments, words };
    await page.route('**/v1/stt', (route) => route.fulfill({ json }), { times: 1 });
    await olive.press('Transcribe');
    const marked = page.locator('p[lang=de] [aria-current]');
    const last = page.getByText('w399.2');
    const isInView = (word) => {
      const { top, bottom } = word.closest('p').parentElement.parentElement.getBoundingClientRect();
      return word.getBoundingClientRect().top >= top && word.getBoundingClientRect().top < bottom;
    };

    await page.getByText('w0.2', { exact: true }).click();
    await marked.filter({ hasText: 'w0.2' }).waitFor();
    await last.scrollIntoViewIfNeeded();
    await olive.hear(4.6);
    t.true(await last.evaluate(isInView));
    await olive.press('Pause');
    await olive.find('slider', 'Position').press('Home');
    await olive.press('Play');
    await olive.hear(0.1);
    await olive.press('Pause');
    t.true(await marked.evaluate(isInView));

    await olive.find('button', 'Play from 0:00').press('ArrowDown');
    t.is(await focused.textContent(), '0:02');
    t.is(await page.locator('[aria-label^="Play from"]:not([tabindex="-1"])').count(), 1);
    t.deepEqual(olive.takeFaults(), [404], 'The made-up reply has no receipt.');
  },
);

step('an upload shows its progress and can be cancelled, and a refusal gives its cause', async (t) => {
  await olive.withSlowUploads(20_000, async () => {
    await olive.press('Transcribe');
    await olive.find('progressbar', 'Upload').and(page.locator(':not([aria-valuenow="0"])')).waitFor();
    await olive.cancel('/v1/stt');
  });

  await page.setInputFiles('[type=file]', { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('Hello') });
  await olive.press('Transcribe');
  t.regex(await page.getByRole('alert').textContent(), /extension must be one of/);
  t.deepEqual(olive.takeFaults(), [415]);
});

step('the microphone gives a recording to transcribe, and live captions', async (t) => {
  await record(3);
  await olive.press('Transcribe');
  const transcript = olive.find('region', 'Transcript').filter({ hasText: 'recording.webm' });
  t.regex(await transcript.textContent(), /leaves the harbou?r/);

  await page.getByText('Live captions').click();
  await olive.press('Start listening');
  await olive.see(/about an hour/, page.getByRole('log'));
  await olive.inspect();
  await olive.press('Stop');
  await olive.find('button', 'Start listening').waitFor();
  const { bytes } = await olive.download(() => olive.press('Download the captions'));
  t.regex(bytes.toString(), /the crossing takes about an hour/);
});

step('usage shows what the service has counted, by day, model and key, and in the ledger and CSV', async (t) => {
  await olive.goTo('Usage');
  const csv = await olive.download(() => olive.find('link', 'CSV').click());
  const [, from, to] = /usage-(.{10})-(.{10})\.csv/.exec(csv.name);
  const { data } = await owner.call(`GET /v1/usage?from=${from}&to=${to}`);
  t.is(csv.bytes.toString().trim().split('\n').length, data.length + 1);
  t.is(
    Number(await olive.fact('Requests')),
    data.reduce((sum, row) => sum + row.requests, 0),
  );

  const { balance } = await owner.call('GET /v1/account');
  t.is(parseFloat((await olive.find('group', 'Balance').innerText()).replace('Balance', '')), Number(balance));
  await olive.see('parakeet', olive.find('region', 'By model'));
  for (const name of ['Kiosk', 'olive@example.com']) await olive.see(name, olive.find('region', 'By key or person'));
  await olive.see('olive@example.com', olive.find('table', 'Ledger'));
});

step('a revoked key stops working', async (t) => {
  await olive.goTo('API keys');
  await olive.chooseAction('Kiosk', 'Revoke');
  await olive.submit('Revoke');
  await olive.see('Revoked', olive.row('Kiosk'));
  t.is((await new Client(service, key).send('GET /v1/account')).status, 401);
});

step('every page passes axe, on a desktop in light and on a phone in dark', async (t) => {
  const titles = await page.getByRole('navigation').getByRole('link').allTextContents();
  t.true(titles.length >= 14);
  const inspectBoth = async () => {
    for (const [colorScheme, viewport] of Object.entries({ dark: PHONE, light: DESKTOP })) {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
      await olive.inspect();
    }
  };
  for (const title of titles) {
    await olive.goTo(title);
    if (title === 'API reference') await page.getByRole('button', { name: 'POST /v1/tts ' }).click();
    await inspectBoth();
  }
  await page.goto('/account');
  await olive.reach('Your account');
  await inspectBoth();
});

step('the clone becomes ready without a reload, speaks, and can be deleted', async (t) => {
  await olive.goTo('Voices');
  await olive.row('Ferry').getByText('Ready').waitFor({ timeout: 200_000 });
  await olive.find('link', 'Use Ferry <b>voice</b>').click();
  await olive.fill({ Text: 'All aboard.' });
  await olive.press('Speak');
  await olive.fact('Cost');
  t.regex((await owner.call('GET /v1/history?search=aboard')).data[0].voice_id, /^voice_/);

  await olive.goTo('Voices');
  await olive.press('Delete Ferry <b>voice</b>');
  await olive.submit('Delete');
  await olive.see('There are none yet');
});
