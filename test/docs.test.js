// What the docs name must exist.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import test from 'ava';

const ROOT = new URL('../', import.meta.url);
const PAGES = ['README.md', ...readdirSync(new URL('docs/', ROOT)).map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith('.md'),
);

const read = (path) => readFileSync(new URL(path, ROOT), 'utf8');
const withoutCode = (text) => text.replace(/^```.*?^```/gms, '');
const allOf = (text, pattern) => Array.from(text.matchAll(pattern), ([, found]) => found);

const anchorsOf = (page) =>
  allOf(withoutCode(read(page)), /^#+ (.+)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** Each thing that `pattern` finds in a page and `exists` denies. */
const missing = (pattern, exists) =>
  PAGES.flatMap((page) =>
    allOf(withoutCode(read(page)), pattern)
      .filter((found) => !exists(found, page))
      .map((found) => `${page}: ${found}`),
  );

test('links lead to a file and a heading', (t) => {
  const leads = (link, page) => {
    const target = new URL(link, new URL(page, ROOT));
    return existsSync(target) && (!target.hash || anchorsOf(target).includes(target.hash.slice(1)));
  };
  t.false(leads('api.md#no-such-heading', 'docs/cli.md'));
  t.deepEqual(missing(/\]\((?!https?:)([^)\s]+)\)/g, leads), []);
});

test('paths into the repository exist, unless the reader is to make them', (t) => {
  const ignored = read('.gitignore').split('\n');
  const path = /(?<=[` ])((?:src|native|test|bench|scripts|deploy)\/[\w./-]*[\w/])(?=[` ])/g;
  t.deepEqual(
    missing(path, (found) => ignored.includes(found) || existsSync(new URL(found, ROOT))),
    [],
  );
});

test('every setting is on the page of settings', (t) => {
  const settings = allOf(read('src/settings/variables.ts'), /^ +(SYRINX_\w+):/gm);
  t.true(settings.includes('SYRINX_PORT'));
  const page = read('docs/settings.md');
  t.deepEqual(
    settings.filter((name) => !page.includes(`\`${name}\``)),
    [],
  );
});
