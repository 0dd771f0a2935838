import type { VitePlugin } from '../shared.ts';

/**
 * Makes scripts find the base path from their own address, so that they work under any path. Astro fixes `base`
 * when it compiles and refuses a relative one, so this rewrites the text of the scripts, Starlight's search
 * among them, and uses Vite's experimental `renderBuiltUrl`.
 * Tested by the search and the language picker in preview-site.test.js.
 */
export function relativeScripts(): VitePlugin {
  return {
    name: 'starlight-verdicts:relative',
    enforce: 'pre',
    config: () => ({
      experimental: { renderBuiltUrl: (_file, { ssr }) => (ssr ? undefined : { relative: true }) },
    }),
    applyToEnvironment: ({ name }) => name === 'client',
    // Every script is in the one folder of assets, just under the base.
    transform: (code) =>
      code
        .replaceAll('import.meta.env.BASE_URL', 'new URL(/* @vite-ignore */ "../", import.meta.url).pathname')
        // Starlight's language picker would take a relative link for a whole path.
        .replace('window.location.pathname = e.currentTarget', 'window.location.href = e.currentTarget'),
  };
}
