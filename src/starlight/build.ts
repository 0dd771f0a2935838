import { join } from 'node:path';
import type { Project } from '../model/project.ts';
import { requestedConfig } from './address.ts';
import { usesPlugin } from '../config/host.ts';
import { openApp, rethrowAsInput } from './astro-project.ts';
import { previousBuild, publish } from './publish.ts';
import { currentSite, shared, type Request } from './shared.ts';

/** Builds aside, so that a build that fails leaves the site in `out` whole. */
export async function buildSite(project: Project, out: string, request: Request) {
  const previous = previousBuild(project, out, usesPlugin(project.root) && out === project.dirs.out);
  shared.request = { ...request, project };
  const { astro, root, scratch, isHost } = await openApp(project, 'build');
  const outDir = join(scratch, 'dist');
  await astro
    .build({ ...requestedConfig(request), root, outDir, logLevel: isHost ? 'warn' : 'silent' })
    .catch(rethrowAsInput(project.root));
  const pages = publish(project, outDir, out, previous).filter((path) => path.endsWith('.html')).length;
  return { pages, context: currentSite().context };
}
