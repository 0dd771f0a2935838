import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { z } from 'zod';
import { exempts } from '../judge/report.ts';
import { historyStepSchema, type HistoryStep } from '../model/history.ts';
import { safeName, sha256 } from '../util/names.ts';
import type { Project } from '../model/project.ts';
import type { BaselineReport } from '../model/report.ts';
import type { Target } from '../model/target.ts';
import { scratchFolder } from '../store/scratch.ts';

const stepsSchema = z.record(z.string(), historyStepSchema);

let codeDigest: string | undefined;

/** The code that judges runs. A version number would miss a patched or linked copy. */
function digestOfCode(): string {
  const cwd = join(import.meta.dirname, '..');
  const files = globSync(['{config,judge,model,report,suites,util}/**', '../package.json'], {
    cwd,
    absolute: true,
  });
  return sha256(Buffer.concat(files.sort().map((file) => readFileSync(file))));
}

/** Everything but the runs themselves that decides how a target's runs are judged. */
function rulesOf(project: Project, target: Target, baseline: BaselineReport[]): string {
  codeDigest ??= digestOfCode();
  const entries = baseline.filter((entry) => entry.target === target.id && exempts(entry));
  return sha256(JSON.stringify([codeDigest, target, project.known.get(target.id), entries]));
}

/** The first line is a digest of the rules and the rest, so a file that is outdated, cut short or edited is ignored. */
const withDigest = (rules: string, json: string) => `${sha256(rules + json)}\n${json}`;

/** A target's history steps from earlier builds, by the ids of the two runs that each compares. */
export function openStepCache(project: Project, target: Target, baseline: BaselineReport[]) {
  const path = join(scratchFolder(project, 'history'), safeName(target.id));
  const rules = rulesOf(project, target, baseline);
  const text = readFileSync(path, { encoding: 'utf8', flag: 'a+' });
  const json = text.slice(text.indexOf('\n') + 1);
  const known = text === withDigest(rules, json) ? stepsSchema.parse(JSON.parse(json)) : {};
  return {
    steps: known,
    save(steps: Map<string, HistoryStep>): void {
      if (steps.keys().every((key) => key in known)) return;
      writeFileSync(path, withDigest(rules, JSON.stringify(Object.fromEntries(steps))));
    },
  };
}
