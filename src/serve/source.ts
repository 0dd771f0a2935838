import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isProject } from '../config/yaml-path.ts';
import { reportAt } from '../judge/lapse.ts';
import { addressAt } from '../site/links.ts';
import { isUrl, openPublished, statusFileIn } from '../store/published/source.ts';
import type { SiteAddress, ViewContext } from '../site/types.ts';
import { pathFrom } from '../util/paths.ts';
import { InputError } from '../util/problem.ts';

/** What is served: a Report, and for a built site its files. */
export interface Source {
  /** The built site's folder. */
  folder?: string;
  /** The Report as it is now, and where its pages are. */
  context(): Promise<ViewContext>;
}

const secondsKept = { published: 60, project: 5 };

type Loaded = Pick<ViewContext, 'report' | 'address'>;

/**
 * Caches a Report until `version` changes or a load fails. Between loads, passes that reach their `maxAge` still go
 * stale.
 */
function reloading(version: () => number, load: () => Promise<Loaded>): Source['context'] {
  let last: { version: number; context: Promise<ViewContext> } | undefined;
  return async () => {
    const current = version();
    if (last?.version !== current) {
      const context = load().then((loaded) => ({ ...loaded, history: [], permalinks: true }));
      context.catch(() => (last = undefined));
      last = { version: current, context };
    }
    const context = await last.context;
    const report = reportAt(context.report, new Date());
    if (report === context.report) return context;
    // Views cache by context object, so the updated Report needs a new one.
    const lapsed = { ...context, report };
    if (last?.version === current) last.context = Promise.resolve(lapsed);
    return lapsed;
  };
}

const every = (seconds: number) => () => Math.floor(Date.now() / 1000 / seconds);

/** Where a built site is published, read from the link to status.json in its llms.txt. */
function addressOfBuild(folder: string, statusFile: string): SiteAddress {
  const home = dirname(statusFile);
  const prefix = pathFrom(folder, home);
  const index = existsSync(join(home, 'llms.txt')) ? readFileSync(join(home, 'llms.txt'), 'utf8') : '';
  const linked = /^- \[status\.json\]\(<?(\S*\/)status\.json/m.exec(index)?.[1];
  const site = prefix && linked?.endsWith(`/${prefix}/`) ? linked.slice(0, -prefix.length - 1) : linked;
  return addressAt(site, prefix, existsSync(join(home, 'conformance.html')) ? 'never' : 'always');
}

function projectSource(root: string): Source {
  return {
    context: reloading(every(secondsKept.project), async () => {
      const [{ loadProject }, { loadReport }] = await Promise.all([
        import('../config/load.ts'),
        import('../report/report.ts'),
      ]);
      const project = await loadProject(root);
      return {
        report: await loadReport(project),
        address: addressAt(project.config.site, '', project.config.trailingSlash),
      };
    }),
  };
}

/** `from` is a built site's folder, a project's folder, or the path or URL of a site or its status.json. */
export function openSource(from: string): Source {
  if (isUrl(from)) {
    return {
      context: reloading(every(secondsKept.published), async () => {
        const { report, home } = await openPublished(from);
        return { report, address: addressAt(home) };
      }),
    };
  }
  const path = resolve(from);
  if (isProject(path)) return projectSource(path);
  const stats = statSync(path, { throwIfNoEntry: false });
  const statusFile = stats?.isDirectory() ? statusFileIn(path) : stats && path;
  if (!statusFile)
    throw new InputError({ file: from, message: 'holds no built site', hint: 'Run `verdicts build` first.' });
  const folder = stats?.isDirectory() ? path : undefined;
  return {
    folder,
    context: reloading(
      () => statSync(statusFile).ctimeMs,
      async () => ({
        ...(await openPublished(statusFile)),
        address: addressOfBuild(folder ?? dirname(path), statusFile),
      }),
    ),
  };
}
