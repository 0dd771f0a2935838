import { join } from 'node:path';
import type { VitePlugin } from '../shared.ts';

/**
 * Resolves what `starlight-markdown.ts` imports: a file that Starlight does not export, and Starlight's own copy
 * of Astro's Markdown processor. That imports two highlighters with every language, 10 MB that the shell never
 * calls, and has no entry without them. So they are replaced by empty modules.
 * Tested by the size of the tarball in package.test.js.
 */
export function markdownModules(starlightFolder: string): VitePlugin {
  const plugins = join(starlightFolder, 'dist/integrations/satteri.js');
  const empty = '\0starlight-verdicts:no-highlighter';
  return {
    name: 'starlight-verdicts:markdown-modules',
    enforce: 'pre',
    resolveId(id) {
      if (id === 'starlight-verdicts:starlight-markdown') return plugins;
      if (id === 'starlight-verdicts:astro-markdown')
        return this.resolve('@astrojs/markdown-satteri', plugins);
      return /^@astrojs\/(?:internal-helpers\/shiki|prism\/)/.test(id) ? empty : undefined;
    },
    load: (id) => (id === empty ? 'export let createShikiHighlighter, runHighlighterWithAstro;' : undefined),
  };
}
