import { join, posix, resolve } from 'node:path';
import { usesPlugin } from '../config/host.ts';
import type { Project } from '../model/project.ts';
import { runFolderName } from '../store/layout.ts';
import { isWithin, pathFrom } from '../util/paths.ts';
import type { SourceFile } from './listing.ts';

/** In `content/`: pages, their images, the claims and the baseline. Anything else there is the subject's. */
const siteContent = /\.(?:mdx?|png|jpe?g|gif|svg|webp|avif)$|(?:^|\/)(?:claims|baseline)\.ya?ml$/i;

/** Tools rewrite these on their own, so they are no sources even where `git add -A` has committed them. */
const cache =
  /(?:^|\/)(?:__pycache__\/|\.(?:pytest|mypy|ruff)_cache\/|\.nyc_output\/|(?:\.coverage|\.eslintcache|\.DS_Store)$)/;

/** The folders that hold a built site, and the files of each Starlight site that uses the plugin. */
function sitesAmong(root: string, files: SourceFile[]): string[] {
  return files.flatMap(({ path }) => {
    if (path.endsWith('/.verdicts-site')) return posix.dirname(path);
    if (!/(?:^|\/)astro\.config\.\w+$/.test(path) || !usesPlugin(join(root, path, '..'))) return [];
    const inSite = (name: string) => posix.join(path, '..', name);
    const isBuilt = files.some((file) => file.path.startsWith(inSite('dist/_astro/')));
    return [path, ...['src/content/docs', 'src/content.config.ts', ...(isBuilt ? ['dist'] : [])].map(inSite)];
  });
}

/**
 * A test for files that are not the subject's sources: caches, and files that only Verdicts or the site uses. A
 * folder that one of the `named` globs points into still counts as sources.
 */
export function siteFileTest(
  project: Project,
  files: SourceFile[],
  named: string[],
): (path: string) => boolean {
  const { root, dirs, config, targets } = project;
  const fromRoot = (path: string) => pathFrom(root, resolve(root, path));
  const isNamed = (folder: string) => named.some((glob) => isWithin(glob, folder));
  const own = [
    ...['verdicts.yaml', 'verdicts.yml', dirs.results, dirs.scratch],
    ...targets.flatMap(({ baseline }) => baseline ?? []),
    ...[config.logo, config.logoDark].filter((path) => path !== undefined),
    // `public/` may be the subject's too. A folder that was chosen for the site is the site's alone.
    ...(fromRoot(dirs.public) === 'public' ? [] : [dirs.public]),
    ...sitesAmong(root, files),
  ]
    .map(fromRoot)
    .filter((path) => !isNamed(path));
  const content = fromRoot(dirs.content);
  const hasPages = !isNamed(content);
  // Another project of the same repository records its runs there.
  const isOtherRun = (path: string) => path.split('/').some((name) => runFolderName.test(name));
  return (path) =>
    cache.test(path) ||
    own.some((folder) => isWithin(path, folder)) ||
    (hasPages && isWithin(path, content) && siteContent.test(path)) ||
    (named.length === 0 && isOtherRun(path));
}

/** `verdicts sync` rewrites these after each run, so as sources they would make every run stale. */
export function isSyncedDocument(path: string, read: () => Buffer | undefined): boolean {
  return /\.(?:mdx?|markdown)$/i.test(path) && read()?.includes('<!-- verdicts:start') === true;
}
