// Compiles src/ into lib/, or into the folder given as the argument.
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  globSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { editorSchemas } from '../src/init/editor-schemas.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const out = resolve(process.argv[2] ?? join(root, 'lib'));
const started = Date.now();

// `npm run typecheck` checks the types.
const tsc = fileURLToPath(import.meta.resolve('typescript/bin/tsc'));
execFileSync(process.execPath, [tsc, '--project', root, '--outDir', out, '--noCheck'], { stdio: 'inherit' });
cpSync(join(root, 'src'), out, { recursive: true, filter: (path) => !path.endsWith('.ts') });
// tsc leaves the ending of a dynamic import as it is in some places, such as within `export default`.
const unwritten = globSync(join(out, '**/*.js')).filter((path) =>
  /import\(['"][^'"]+\.ts['"]\)/.test(readFileSync(path, 'utf8')),
);
if (unwritten.length > 0) throw new Error(`These still import a .ts file: ${unwritten.join(', ')}`);
chmodSync(join(out, 'cli.js'), 0o755);

for (const [name, text] of Object.entries(editorSchemas())) {
  const path = join(out, 'schemas', name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

// What has lost its source goes last, so that a command that is running never finds the folder empty.
for (const path of globSync('**/*.{js,ts,astro,css,svg}', { cwd: out })) {
  if (statSync(join(out, path)).mtimeMs < started - 2000) rmSync(join(out, path));
}
