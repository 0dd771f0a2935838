import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stringify } from 'yaml';
import { loadProject } from '../config/load.ts';
import { planBaselineUpdate, type Addition } from '../judge/baseline-update.ts';
import { configFile } from '../model/config.ts';
import type { Project } from '../model/project.ts';
import type { TargetReport } from '../model/report.ts';
import { isRunnable } from '../model/target.ts';
import { runTrial } from '../record/trial.ts';
import { reportOfUnstored } from '../report/report.ts';
import { scratchFolder } from '../store/scratch.ts';
import { loadFormat, requireFormat } from '../suites/index.ts';
import type { Draft, Setup, Trial } from '../suites/setup.ts';
import { printable } from '../util/printable.ts';
import { InputError, problemsIn } from '../util/problem.ts';
import { givenTarget, type Answers } from './answers.ts';
import { findExpectedFailures, freeDirs } from './survey.ts';
import { configComments, yamlText } from './texts.ts';

const usualSetup: Setup = { draft: (given) => ({ targets: { tests: given } }) };

/** Loads settings that are not yet written, from a scratch folder. */
async function loadDraft(root: string, config: object): Promise<Project> {
  const folder = mkdtempSync(join(scratchFolder({ dirs: { scratch: join(root, '.verdicts') } }), 'init-'));
  try {
    writeFileSync(join(folder, configFile), stringify(config));
    return await loadProject(folder);
  } catch (error) {
    // Drop repeated problems, and the name of the scratch file, which means nothing to the user.
    const problems = new Map(problemsIn(error).map(({ message, hint }) => [message, { message, hint }]));
    throw new InputError([...problems.values()]);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** If the trial cannot run, say because a variable is not set, the draft is written as it is. */
async function fitToTrial(
  root: string,
  setup: Setup,
  draft: Draft,
  { protocol: named }: Answers,
): Promise<Draft> {
  const trial: Trial = async (name, target, protocol) => {
    const run = await runTrial(root, name, { ...target, protocol: [protocol] });
    return { ...run, report: (await reportOfUnstored([run], root)).targets[0] as TargetReport };
  };
  try {
    return (await setup.fit?.(draft, trial, named)) ?? draft;
  } catch (error) {
    console.log(printable(`The trial showed nothing: ${problemsIn(error)[0]?.message}`));
    return draft;
  }
}

function baselineOf({ excused, required = [], targets }: Draft): Addition[] {
  const { trials = [], codes = [] } = excused ?? {};
  const accepted = planBaselineUpdate({ targets: trials, baseline: [] }, [], false)
    .additions.filter(({ code, reason }) => code && reason && codes.includes(code))
    .map((entry) => {
      // With one version, the target's id has no suffix.
      const name = entry.target.replace(/@.*/, '');
      return Array.isArray(targets[name]?.protocol) ? entry : { ...entry, target: name };
    });
  return [
    ...required.map((entry) => ({ ...entry, expect: 'passed', class: 'contract' }) as const),
    ...accepted,
  ];
}

/** The text of a first `verdicts.yaml`, already validated, with the first claims and baseline entries. */
export async function firstConfig(root: string, answers: Answers) {
  const given = givenTarget(answers);
  const format = await requireFormat(given.format, root);
  const setup = (await (await loadFormat(format)).setup?.()) ?? usualSetup;
  const head = { title: answers.title ?? `${basename(root)} status`.trim(), site: answers.site };
  const dirs = freeDirs(root);
  const first = setup.draft(given, answers.format !== undefined);
  const project = await loadDraft(root, { ...head, targets: first.targets });

  const draft = answers.trial === false ? first : await fitToTrial(root, setup, first, answers);
  if (setup.fit && draft === first && project.targets.some(isRunnable))
    console.log('After the first run, `verdicts baseline` accepts what cannot be tested.');
  for (const [name, settings] of Object.entries(draft.targets)) {
    const target = project.targets.find((each) => each.name === name);
    settings.baseline = target && (await findExpectedFailures(root, target));
  }
  const config = { ...head, dirs: Object.keys(dirs).length > 0 ? dirs : undefined, targets: draft.targets };
  return {
    text: yamlText(config, { ...configComments, ...setup.comments }),
    claims: draft.claims,
    entries: baselineOf(draft),
  };
}
