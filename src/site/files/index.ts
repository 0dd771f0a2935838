import { join } from 'node:path';
import type { TargetReport } from '../../model/report.ts';
import { targetFolder } from '../../store/read.ts';
import { downloadPath, runFile } from '../evidence/downloads.ts';
import { mirrorPath, prefixed } from '../links.ts';
import { matrixFiles } from '../matrix/data.ts';
import type { MirroredPage, SiteFile, ViewContext } from '../types.ts';
import { badgeJson, badgesOf, badgeSvg } from './badges.ts';
import { feedXml } from './feed.ts';
import { jsonFile } from './json-file.ts';
import { llmsFullText, llmsText, mirrorText } from './llms.ts';
import { searchIndex } from './search-index.ts';
import { statusFiles } from './status.ts';

function downloads(target: TargetReport, resultsDir: string): SiteFile[] {
  const { run } = target;
  if (!run) return [];
  const folder = join(targetFolder(resultsDir, target.id), run.id);
  const paths = run.evidence.map(({ path }) => path);
  return [runFile, ...paths].map((path) => ({
    path: downloadPath(target, path),
    copyOf: join(folder, path),
  }));
}

/** Every file of the site that is not a page. None is made until its `text` is asked for. */
export function siteFiles(context: ViewContext, pages: MirroredPage[], resultsDir: string): SiteFile[] {
  const { report, address } = context;
  const own: SiteFile[] = [
    { path: 'llms.txt', text: () => llmsText(context, pages) },
    { path: 'llms-full.txt', text: () => llmsFullText(context, pages) },
    { path: 'feed.xml', text: () => feedXml(context) },
    jsonFile('search.json', () => searchIndex(context)),
    ...statusFiles(context),
    ...matrixFiles(context),
    ...badgesOf(report).flatMap((badge) => [
      { path: `${badge.path}.svg`, text: () => badgeSvg(badge) },
      { path: `${badge.path}.json`, text: () => badgeJson(badge) },
    ]),
    ...report.targets.flatMap((target) => downloads(target, resultsDir)),
  ];
  return [
    ...pages.map((page) => ({ path: mirrorPath(page.slug), text: () => mirrorText(context, page) })),
    ...own.map((file) => ({ ...file, path: prefixed(address, file.path) })),
  ];
}
