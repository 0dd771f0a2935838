import { Option, type Command } from 'commander';
import { selectTargets } from '../config/targets.ts';
import { closeBatch, noRunner, planOf, planSchema, runnerOf } from '../github/batch.ts';
import { InputError } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { isRunnable, type Target } from '../model/target.ts';
import { loadProject } from '../config/load.ts';
import { parseData, readDataFile } from '../store/published/data.ts';
import { hasChanged } from '../report/report.ts';

async function plan(project: Project, references: string[], onlyChanged: boolean): Promise<void> {
  const targets: Target[] = [];
  for (const target of selectTargets(project, references)) {
    if (references.length === 0 && !isRunnable(target)) {
      console.error(
        `${target.id} has nothing to run, and is left out. Name it to plan a job that ingests it.`,
      );
    } else if (!onlyChanged || (await hasChanged(project, target))) targets.push(target);
  }
  for (const target of targets) if (!runnerOf(target)) console.error(`${target.id}: ${noRunner(target)}`);
  console.log(JSON.stringify(planOf(targets)));
}

function close(project: Project, file: string): void {
  const hint = 'Give the file that holds what `verdicts plan` printed.';
  const missing = closeBatch(project, parseData(planSchema, readDataFile(file), { file, hint }));
  for (const id of missing) console.log(`${id} never reported. It is recorded as blocked.`);
  if (missing.length === 0) console.log('Every planned target has a run in this batch.');
}

export default function define(command: Command): void {
  command
    .argument('[target...]', 'the targets to plan; by default, all that have something to run')
    .option('--changed', 'only those whose results are missing or out of date')
    .addOption(
      new Option(
        '--close <plan>',
        'after merging, record each target of this plan that never reported',
      ).conflicts('changed'),
    )
    .addHelpText(
      'after',
      '\nExample:\n  verdicts plan > plan.json\n  verdicts run server --batch <its batch>\n  verdicts plan --close plan.json',
    )
    .action(async (references: string[], options: { changed?: boolean; close?: string }) => {
      if (options.close !== undefined && references.length > 0) {
        throw new InputError({ message: '--close takes no targets', hint: 'The plan names them.' });
      }
      const project = await loadProject(process.cwd());
      if (options.close === undefined) await plan(project, references, options.changed ?? false);
      else close(project, options.close);
    });
}
