/**
 * Makes Astro render pages again when the verdicts change. It keeps a rendered page until the page's file or the
 * Astro config changes, and a plugin has no way to name another input. It does hash the Markdown plugins'
 * properties with the config, so the digest of the verdicts is made one of them.
 * Tested by "follows a new result" in plugin.test.js.
 */
export function renderedAgainOn<Options extends object>(digest: string, options: Options): Options {
  return { ...options, digest };
}
