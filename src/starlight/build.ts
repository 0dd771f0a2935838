import { findHost } from '../config/host.ts';
import type { Project } from '../model/project.ts';
import { comparingSources } from '../sources/compare.ts';
import type { Maker } from './make.ts';
import { previousBuild } from './publish.ts';
import { rememberBuild, siteFingerprint, unchangedBuild, type Built } from './reuse.ts';
import type { Request } from './shared.ts';

/** Builds the site into `out`, unless it is there already and nothing that it shows has changed. */
export async function buildSite(
  project: Project,
  out: string,
  { base, site }: Pick<Request, 'base' | 'site'>,
): Promise<Built & { isUnchanged?: true }> {
  const host = findHost(project.root)?.root;
  const previous = previousBuild(project, out, host === project.root && out === project.dirs.out);
  // The fingerprint and the Report share one reading of the sources, so they cannot disagree.
  const compareSources = comparingSources(project);
  // A preview's base may move, and the user's own Astro site may read anything.
  const isKnown = !host && base === undefined;
  const fingerprint = isKnown && `${await siteFingerprint(project, compareSources)} ${site}`;
  const unchanged = fingerprint && unchangedBuild(project, out, fingerprint);
  if (unchanged) return { ...unchanged, isUnchanged: true };

  // The writer starts first, since a small site is finished when its thread is.
  const maker: Maker = host
    ? { host }
    : { writer: (await import('./shell/page-writer.ts')).startPageWriter() };
  try {
    const { makeSite } = await import('./make.ts');
    const request = { project, base, site, compareSources };
    const { files, ...built } = await makeSite(request, { ...maker, out, previous });
    if (fingerprint && files) rememberBuild(project, out, { fingerprint, files, built });
    return built;
  } finally {
    await maker.writer?.stop();
  }
}
