import { writeEditorSchemas } from '../config/editor-schemas.ts';
import { findHost } from '../config/host.ts';
import { loadProject } from '../config/load.ts';
import type { Project } from '../model/project.ts';
import { loadAstro, requireAstro, rethrowAsInput, workFolder } from './astro-project.ts';
import { loadStandalone } from './standalone/site.ts';

export interface ServerOptions {
  port?: number;
  host?: string | true;
  open?: true;
}

async function scaffoldStandalone(project: Project): Promise<string> {
  const scratch = workFolder(project, 'dev');
  const { parseFrontmatter } = await import('astro/markdown');
  const load = async () => loadStandalone(await loadProject(project.root), { isDev: true, parseFrontmatter });
  (await import('./standalone/full.ts')).scaffoldSite(scratch, load, { isDev: true });
  return scratch;
}

/** Starts Astro's dev server on the project's site. */
export async function startDev(project: Project, server: ServerOptions): Promise<void> {
  const host = findHost(project.root)?.root;
  if (!host) requireAstro('`verdicts dev`');
  const astro = await loadAstro(project, 'dev', host);
  await writeEditorSchemas(project);
  const root = host ?? (await scaffoldStandalone(project));
  await astro.dev({ root, server }).catch(rethrowAsInput(project.root));
}
