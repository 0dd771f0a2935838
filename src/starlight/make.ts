import { join } from 'node:path';
import { writeEditorSchemas } from '../config/editor-schemas.ts';
import type { Project } from '../model/project.ts';
import { requestedConfig } from './address.ts';
import { loadAstro, requireAstro, rethrowAsInput, workFolder } from './astro-project.ts';
import { relocate } from './preview.ts';
import { publish } from './publish.ts';
import type { Built } from './reuse.ts';
import { currentSite, shared, type Request } from './shared.ts';
import { openShell } from './shell/open.ts';
import { noSearchIndex, type PageWriter } from './shell/page-writer.ts';
import { renderSite } from './shell/render.ts';
import { recordInputs } from './standalone/scaffold.ts';
import { loadStandalone } from './standalone/site.ts';

/** When Pagefind's process dies, as on a full disk, its client waits forever and Node would exit with 0. */
function toItsEnd<Result>(build: Promise<Result>): Promise<Result> {
  const { promise: abandoned, reject } = Promise.withResolvers<never>();
  const abandon = () => reject(noSearchIndex());
  process.once('beforeExit', abandon);
  return Promise.race([build, abandoned]).finally(() => process.off('beforeExit', abandon));
}

async function buildHost(project: Project, root: string, outDir: string): Promise<undefined> {
  const astro = await loadAstro(project, 'build', root);
  const config = { ...requestedConfig(shared.request), root, outDir, logLevel: 'warn' as const };
  await astro.build(config).catch(rethrowAsInput(project.root));
}

/**
 * Renders with the compiled shell where that can show every page, and otherwise has Astro compile the site.
 * Returns the files that Astro read, or nothing after MDX, which is code and may have read anything.
 */
async function buildStandalone(
  project: Project,
  writer: PageWriter,
  scratch: string,
  outDir: string,
): Promise<string[] | undefined> {
  const shell = await openShell();
  const { parseFrontmatter } = shell;
  const site = (shared.site = await loadStandalone(project, { isDev: false, parseFrontmatter }));
  if (await renderSite(shell, writer, site, outDir)) return [];
  await writer.stop();

  requireAstro('a page with MDX or an image file');
  const astro = await loadAstro(project, 'build');
  const inputs = new Set<string>();
  const { scaffoldSite } = await import('./standalone/full.ts');
  scaffoldSite(scratch, async () => site, { plugins: [recordInputs(inputs)] });
  await astro.build({ root: scratch, outDir, logLevel: 'silent' }).catch(rethrowAsInput(project.root));
  return site.content.pages.keys().some((path) => path.endsWith('.mdx')) ? undefined : [...inputs];
}

/** The folder of the user's own Astro site, or else the writer of a standalone one. */
export type Maker = { host: string; writer?: never } | { host?: never; writer: PageWriter };

/**
 * Builds aside and then replaces the `previous` files in `out`, so that a build that fails leaves them whole.
 * `files` are those that it read or wrote, where they are known.
 */
export async function makeSite(
  request: Request & { project: Project },
  { host, writer, out, previous }: Maker & { out: string; previous: string[] },
): Promise<Built & { files?: string[] }> {
  const { project } = (shared.request = request);
  const scratch = workFolder(project, 'build');
  const outDir = join(scratch, 'dist');
  // They are not committed, so a fresh clone gets them here.
  await writeEditorSchemas(project);
  const read = await toItsEnd(
    writer ? buildStandalone(project, writer, scratch, outDir) : buildHost(project, host, outDir),
  );
  const { address, changes, report } = currentSite().context;
  if (changes) relocate(outDir, address, request.site);
  const written = publish(project, outDir, out, previous);
  return {
    pages: written.filter((path) => path.endsWith('.html')).length,
    scenarios: report.subjects ? undefined : report.totals.scenarios,
    files: read && [...read, ...written.map((path) => join(out, path))],
  };
}
