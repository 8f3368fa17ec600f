/** The folders of src/. Each may import from those before it, and from the files that lie directly in src/. */
export const LAYERS = [
  // Parts that know nothing of a request.
  ...['settings', 'engine', 'children', 'scan', 'store', 'models'],
  ...['audio', 'text', 'speakers', 'voices', 'piper', 'runtime'],
  // Who may ask for work, and what it costs.
  ...['accounts', 'billing', 'admission', 'history', 'management'],
  // The work.
  ...['speech', 'transcription', 'cloning'],
  // The ways in.
  ...['server', 'live', 'adapters', 'app', 'embedded', 'cli', 'dashboard'],
];

const DEPTHS = [1, 2, 3, 4];

/** Refuses imports from every folder of src/ but those allowed. `toSource` is how the files spell the way to src/. */
function allowOnly(allowed, files, toSource) {
  const regex = `^${toSource.replaceAll('.', '\\.')}(?!(?:${['\\.\\.', ...allowed].join('|')})/)[^/]+/`;
  const message = 'A folder may import only from those before it in eslint.layers.js.';
  return { files: [files], rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] } };
}

const forFolder = (folder, allowed) =>
  DEPTHS.map((depth) => allowOnly(allowed, `src/${folder}/${'*/'.repeat(depth - 1)}*.{ts,tsx}`, '../'.repeat(depth)));

export const layerRules = [
  { ...allowOnly([], 'src/*.ts', './'), ignores: ['src/index.ts'] },
  // A folder that is not listed may import from none.
  ...forFolder('*', []),
  ...LAYERS.flatMap((folder, index) => forFolder(folder, LAYERS.slice(0, index))),
];
