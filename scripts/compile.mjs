// Compiles src/ into lib/. `npm install` calls it, so it keeps to what Node 20 has.
import { hash } from 'node:crypto';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { transformSync } from 'rolldown/utils';
import { globSync } from 'tinyglobby';
import { bundleCommand } from './bundle.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const out = join(root, 'lib');
const started = Date.now();

// npm compiles twice for one install from git, and each script compiles first, so unchanged inputs are skipped.
const inputs = globSync(['{src,scripts}/**', '{package,package-lock,tsconfig}.json'], {
  cwd: root,
  dot: true,
}).sort();
const digest = hash(
  'sha256',
  inputs.map((path) => path + hash('sha256', readFileSync(join(root, path)))).join(),
);
const stamp = join(out, 'inputs.sha256');
if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) process.exit(0);
rmSync(stamp, { force: true });

cpSync(join(root, 'src'), out, { recursive: true, filter: (path) => !path.endsWith('.ts') });
// This only strips types. `npm run typecheck` checks them, and `prepare.mjs` adds the declarations.
const typescript = { rewriteImportExtensions: true, onlyRemoveTypeImports: true };
for (const path of globSync('**/*.ts', { cwd: join(root, 'src'), ignore: '**/*.d.ts' })) {
  const source = readFileSync(join(root, 'src', path), 'utf8');
  const { code, errors } = transformSync(path, source, { typescript, tsconfig: false });
  if (errors.length > 0) throw new AggregateError(errors, `src/${path} did not compile`);
  if (/import\(['"][^'"]+\.ts['"]\)/.test(code)) throw new Error(`${path} still imports a .ts file`);
  writeFileSync(join(out, path.replace(/ts$/, 'js')), code);
}
chmodSync(join(out, 'cli.js'), 0o755);
// The workflows that `init --github` writes install from it.
cpSync(join(root, 'package-lock.json'), join(out, 'lock.json'));

const { editorSchemas } = await import('../lib/config/editor-schemas.js');
for (const [name, text] of Object.entries(await editorSchemas())) {
  const path = join(out, 'schemas', name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const { compileShell } = await import('../lib/starlight/shell/compile.js');
await compileShell(join(out, 'starlight/shell/compiled'));

await bundleCommand(root, out);

// What has lost its source goes last, so that a command that is running never finds the folder empty.
for (const path of globSync('**/*.{js,ts,astro,css,svg}', { cwd: out })) {
  if (statSync(join(out, path)).mtimeMs < started - 2000) rmSync(join(out, path));
}
writeFileSync(stamp, digest);
