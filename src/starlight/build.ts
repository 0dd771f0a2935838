import { join } from 'node:path';
import { writeEditorSchemas } from '../config/editor-schemas.ts';
import { usesPlugin } from '../config/host.ts';
import type { Project } from '../model/project.ts';
import { requestedConfig } from './address.ts';
import { loadAstro, requireAstro, rethrowAsInput, workFolder } from './astro-project.ts';
import { previousBuild, publish } from './publish.ts';
import { currentSite, shared, type Request } from './shared.ts';
import { openShell } from './shell/open.ts';
import { renderSite } from './shell/render.ts';
import { loadStandalone } from './standalone/site.ts';

async function buildHost(project: Project, outDir: string): Promise<void> {
  const { root } = project;
  const astro = await loadAstro(project, 'build', root);
  await astro
    .build({ ...requestedConfig(shared.request), root, outDir, logLevel: 'warn' })
    .catch(rethrowAsInput(root));
}

/** Renders with the compiled shell where that can show every page, and otherwise has Astro compile the site. */
async function buildStandalone(project: Project, scratch: string, outDir: string): Promise<void> {
  const shell = await openShell();
  const { parseFrontmatter } = shell;
  const site = (shared.site = await loadStandalone(project, { isDev: false, parseFrontmatter }));
  if (await renderSite(shell, site, outDir)) return;
  requireAstro('a page with MDX, a code block or an image file');
  const astro = await loadAstro(project, 'build');
  (await import('./standalone/full.ts')).scaffoldSite(scratch, async () => site, {});
  await astro.build({ root: scratch, outDir, logLevel: 'silent' }).catch(rethrowAsInput(project.root));
}

/** Builds aside, so that a build that fails leaves the site in `out` whole. */
export async function buildSite(project: Project, out: string, request: Request) {
  const isHost = usesPlugin(project.root);
  const previous = previousBuild(project, out, isHost && out === project.dirs.out);
  shared.request = { ...request, project };
  const scratch = workFolder(project, 'build');
  const outDir = join(scratch, 'dist');
  // They are not committed, so a fresh clone gets them here.
  await writeEditorSchemas(project);
  await (isHost ? buildHost(project, outDir) : buildStandalone(project, scratch, outDir));
  const pages = publish(project, outDir, out, previous).filter((path) => path.endsWith('.html')).length;
  return { pages, context: currentSite().context };
}
