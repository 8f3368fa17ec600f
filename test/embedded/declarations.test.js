import { readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import ts from 'typescript';

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

test("a user's program type-checks, with no package that the user would lack", (t) => {
  const options = { strict: true, module: ts.ModuleKind.NodeNext, types: ['node'], lib: ['lib.es2023.d.ts'] };
  const program = ts.createProgram([pathOf('consumer.ts')], options);
  const [theirs, ours] = [true, false].map((isTheirs) =>
    program.getSourceFiles().filter(({ fileName }) => fileName.includes('/node_modules/') === isTheirs),
  );
  const faults = ours.flatMap((file) => program.getSemanticDiagnostics(file));
  t.deepEqual(
    faults.map(({ file, messageText }) => `${file.fileName}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`),
    [],
  );

  const { dependencies } = JSON.parse(readFileSync(pathOf('../../package.json'), 'utf8'));
  const present = [...Object.keys(dependencies), 'typescript', '@types/node', 'undici-types', ...builtinModules];
  const used = new Set(theirs.map(({ fileName }) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(fileName)[1]));
  t.deepEqual(
    [...used].filter((name) => !present.includes(name)),
    [],
  );
});
