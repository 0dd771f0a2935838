// Writes the type declarations that the package ships. It checks no types: `npm run typecheck` does.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const root = fileURLToPath(new URL('..', import.meta.url));
const readJson = (name) => JSON.parse(readFileSync(join(root, name), 'utf8'));
const { options } = ts.convertCompilerOptionsFromJson(readJson('tsconfig.json').compilerOptions, root);
Object.assign(options, { noCheck: true, emitDeclarationOnly: true });
const host = { ...ts.createCompilerHost(options), jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeErrors };

// Only the package's exports, and the modules that their declarations import.
const needed = new Set(
  Object.values(readJson('package.json').exports).flatMap(({ types }) =>
    types ? join(root, types.replace('/lib/', '/src/').replace('.d.ts', '.ts')) : [],
  ),
);
const program = ts.createProgram([...needed], options, host);
const files = new Map();
for (const path of needed) {
  const { emitSkipped } = program.emit(program.getSourceFile(path), (file, text) => {
    files.set(file, text);
    for (const { fileName } of ts.preProcessFile(text).importedFiles)
      if (fileName.startsWith('.')) needed.add(resolve(dirname(path), fileName));
  });
  if (emitSkipped) throw new Error(`${path} has no declaration. \`npm run typecheck\` says why.`);
}
// index.d.ts goes last, since prepare.mjs takes it to mean that all are there.
for (const [file, text] of [...files].reverse()) writeFileSync(file, text);
