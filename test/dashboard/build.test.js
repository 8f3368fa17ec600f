import { readdirSync, readFileSync } from 'node:fs';
import test from 'ava';

const ASSETS = new URL('../../dist/dashboard/assets/', import.meta.url);

/** Mantine's classes, such as m_87cf2631. */
const classesIn = (text) => new Set(text.match(/\bm_[0-9a-f]+\b/g));

function builtClasses(extension) {
  const names = readdirSync(ASSETS).filter((name) => name.endsWith(extension));
  return classesIn(names.map((name) => readFileSync(new URL(name, ASSETS), 'utf8')).join());
}

test('shell/mantine.css imports the styles of every component in use', (t) => {
  const styled = classesIn(readFileSync(new URL(import.meta.resolve('@mantine/core/styles.css')), 'utf8'));
  const needed = [...builtClasses('.js')].filter((name) => styled.has(name));
  const shipped = builtClasses('.css');
  t.true(needed.length > 0);
  t.deepEqual(
    needed.filter((name) => !shipped.has(name)),
    [],
  );
});
