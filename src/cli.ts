#!/usr/bin/env node
// Kept free of static imports and new syntax, so that an old Node gets as far as saying that it is too old.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

if (major < 22 || (major === 22 && minor < 23)) {
  console.error(`verdicts needs Node 22.23 or later, and this is Node ${process.versions.node}.`);
  process.exitCode = 2;
} else {
  void import('node:module')
    .then(({ enableCompileCache }) => enableCompileCache())
    .then(() => import('./cli/main.ts'))
    .then(({ main }) => main(process.argv));
}
