import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

// The folders of src/. Each may import only from those before it.
const layers = [
  ...['util', 'model', 'judge', 'store', 'process', 'suites', 'config', 'sources', 'report', 'record'],
  ...['site', 'terminal', 'prose', 'serve', 'github', 'starlight', 'init', 'cli'],
];

/** Refuses `import`, `export … from` and `import()` of a later folder, from a file `depth` folders down. */
function importsOneWay(layer, index, depth) {
  const later = layers.slice(index + 1).join('|');
  const selector = `[source.value=/^(\\.\\.\\x2F){${depth}}(${later})\\x2F/]`;
  const message = `src/${layer}/ may import only from the folders before it in eslint.config.js.`;
  return {
    files: [`src/${layer}/${'*/'.repeat(depth - 1)}*.ts`],
    rules: { 'no-restricted-syntax': ['error', { selector, message }] },
  };
}

export default defineConfig(
  globalIgnores(['lib/', '.tools/', '**/dist/', '**/.astro/', '**/.verdicts/']),
  js.configs.recommended,
  typescript.configs.strict,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  layers.flatMap((layer, index) => [1, 2, 3, 4].map((depth) => importsOneWay(layer, index, depth))),
);
