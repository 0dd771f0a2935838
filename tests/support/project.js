import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { loadProject } from '../../src/config/load.ts';
import { diffReports } from '../../src/judge/diff.ts';
import { loadReport } from '../../src/report/report.ts';
import { settingsDigest } from '../../src/config/settings.ts';
import { Checkout, digestOf, hasSources } from '../../src/sources/checkout.ts';
import { writeRun } from '../../src/store/write.ts';
import { makeFolder, writeFiles } from './cli.js';

/** The digest of a target's sources, in the work tree or at a commit. */
export const sourcesDigest = (project, target, commit) =>
  hasSources(target) ? digestOf(new Checkout(project, commit).read(target.sources).snapshot) : undefined;

const outcomes = { pass: 'success', fail: 'failure', warn: 'warning', skip: 'untested', info: 'info' };

/** Scenarios from `{ id: 'pass' }` or `{ id: { check: 'fail', other: { outcome: 'untested', code } } }`. */
export function scenariosOf(results) {
  const checkOf = ([id, word]) =>
    typeof word === 'string' ? { id, outcome: outcomes[word], raw: word } : { id, raw: 'raw', ...word };
  return Object.entries(results).map(([id, checks]) => ({
    id,
    checks: Object.entries(typeof checks === 'string' ? { [id]: checks } : checks).map(checkOf),
  }));
}

/** A project on disk whose settings can be rewritten, and whose runs are stored without running a suite. */
export function makeProject(settings = {}, files = {}) {
  const root = makeFolder(files);
  let clock = Date.now() - 3_600_000;
  const project = {
    root,
    write: (more) => writeFiles(root, more),
    configure: (config) =>
      project.write({ 'verdicts.yaml': stringify({ targets: { unit: { format: 'junit' } }, ...config }) }),
    claims: (claims) => project.write({ 'content/claims.yaml': stringify(claims) }),
    baseline: (entries) => project.write({ 'content/baseline.yaml': stringify(entries) }),
    report: async () => loadReport(await loadProject(root)),
    causes: async () => (await project.report()).gate.causes.map(({ cause }) => cause),
    async record(results, { target: id = 'unit', ...provenance } = {}) {
      const loaded = await loadProject(root);
      const target = loaded.targets.find((each) => each.id === id);
      // Without either, git would be started only to say so.
      const hasFiles = target.sources || existsSync(join(root, '.git'));
      return writeRun(loaded.dirs.results, {
        target: id,
        facts: { scenarios: scenariosOf(results) },
        provenance: {
          ...{ origin: 'ingest', resultFormat: 'junit', timeSource: 'flag' },
          startedAt: new Date((clock += 1000)).toISOString(),
          settings: settingsDigest(target),
          sources: hasFiles ? sourcesDigest(loaded, target) : undefined,
          ...provenance,
        },
      });
    },
  };
  project.configure(settings);
  return project;
}

/** The diff between two runs of one target. */
export async function changesOf(before, after, label = 'main') {
  const project = makeProject();
  await project.record(before);
  const base = await project.report();
  await project.record(after);
  return diffReports(base, await project.report(), label);
}
