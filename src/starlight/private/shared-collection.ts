import type { LoaderContext } from 'astro/loaders';

/**
 * Lets a second `glob()` loader add to a collection. Astro expects one loader for each, and `glob()` deletes
 * every entry that it finds in `store.keys()` and has no file for. So it is shown none.
 * Tested by "keeps its pages" in plugin.test.js.
 */
export function keepingEntries(context: LoaderContext): LoaderContext {
  return { ...context, store: { ...context.store, keys: () => [] } };
}
