import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { configSchema, type Config } from '../model/config.ts';
import { collecting, formatProblem, InputError, type Problem } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { loadBaseline } from './baseline.ts';
import { loadClaims } from './claims.ts';
import { hostIn } from './host.ts';
import { readConfig } from './read.ts';
import { checkTargets, resolveTargets } from './targets.ts';
import { loadFormat } from '../suites/index.ts';
import { isProject, yamlPath } from './yaml-path.ts';

function resolveDirs(root: string, dirs: Config['dirs']): Project['dirs'] {
  return {
    content: resolve(root, dirs.content),
    results: resolve(root, dirs.results),
    public: resolve(root, dirs.public),
    out: resolve(root, dirs.out),
    scratch: join(root, '.verdicts'),
  };
}

/** Reads and validates the project in a folder. Throws one `InputError` with every problem in its files. */
export async function loadProject(folder: string): Promise<Project> {
  // Git follows links, so paths agree with git's only from the real folder.
  const root = existsSync(folder) ? realpathSync(folder) : resolve(folder);
  const configPath = yamlPath(root, root, 'verdicts');
  if (!existsSync(configPath)) {
    // In an Astro site's folder, load the project that the plugin's `root` option names.
    const published = hostIn(root)?.project;
    if (published && isProject(published)) return loadProject(published);
    const hint = 'Go to the project’s folder, or start one here with `verdicts init`.';
    throw new InputError({ message: 'there is no verdicts.yaml in this folder', hint });
  }
  const problems: Problem[] = [];
  const file = await collecting(problems, () => readConfig(configPath));
  const targets = file ? await resolveTargets(file.value) : [];
  const catalog = file && { targets, known: await checkTargets(file, targets, root, problems) };
  const dirs = resolveDirs(root, file?.value.dirs ?? configSchema.shape.dirs.parse({}));

  const loadContent = async <Item>(name: string, load: (path: string) => Item[]) =>
    (await collecting(problems, () => {
      const path = yamlPath(root, dirs.content, name);
      return existsSync(path) ? load(path) : [];
    })) ?? [];
  const claims = await loadContent('claims', (path) => loadClaims(path, root, catalog));
  let baseline = await loadContent('baseline', (path) => loadBaseline(path, root, catalog));

  for (const target of new Map(targets.map((each) => [each.name, each])).values()) {
    const setting = target.baseline;
    if (!file || !setting) continue;
    const place = file.placeOf(['targets', target.name, 'baseline']);
    const format = await loadFormat(target.format);
    baseline = baseline.concat(
      (await collecting(problems, () => format.readBaseline?.(target, setting, root, place))) ?? [],
    );
  }

  // A list of versions makes several targets from the same lines, so a problem may be found several times.
  const distinct = [...new Map(problems.map((problem) => [formatProblem(problem), problem])).values()];
  if (!file || !catalog || distinct.length > 0) throw new InputError(distinct);
  return { root, config: file.value, dirs, ...catalog, claims, baseline };
}
