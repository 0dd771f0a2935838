import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { yamlPath } from '../config/yaml-path.ts';
import { canUpdate, planBaselineUpdate } from '../judge/baseline-update.ts';
import { isGated } from '../judge/unexpected.ts';
import { collecting, InputError, type Problem } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { editBaseline } from '../config/baseline-edit.ts';
import { loadBaseline } from '../config/baseline.ts';
import { loadProject } from '../config/load.ts';
import { pathFrom } from '../util/paths.ts';
import { loadReport } from '../report/report.ts';
import { replaceFile } from '../store/replace-file.ts';
import { scratchFolder } from '../store/scratch.ts';
import { readTypedFile } from '../util/yaml.ts';
import { gateSummary, itemName } from '../terminal/gate.ts';

const linesShown = 40;

/** Refuses an edit that would leave the file unreadable, as dropping an entry whose anchor others use would. */
async function refuseInvalid(project: Project, text: string, file: string): Promise<void> {
  const draft = join(scratchFolder(project), `baseline-${process.pid}.yaml`);
  const problems: Problem[] = [];
  writeFileSync(draft, text);
  await collecting(problems, () => loadBaseline(draft, project.root, project));
  rmSync(draft);
  if (problems.length === 0) return;
  const message = `was left as it is, since after the update it would have a fault: ${problems[0]?.message}`;
  throw new InputError({
    file,
    message,
    hint: 'Remove the outdated entries yourself; `verdicts check` lists them.',
  });
}

function changeLines({ revisions, additions }: ReturnType<typeof planBaselineUpdate>): string[] {
  const why = { 'now-passes': 'it now passes', 'never-ran': 'it never ran' } as Record<string, string>;
  const lines = [
    ...revisions.flatMap(({ dropped }) =>
      dropped.map((entry) => `dropped  ${itemName(entry)} (${why[entry.state]})`),
    ),
    ...additions.map((entry) => `added    ${itemName(entry)}${entry.reason ? '' : ' (write its reason)'}`),
    ...revisions.flatMap(({ entry, dropped, replacements: [first] }) =>
      dropped.length > 0 ? [] : `bound    ${itemName(entry)} to suite version ${first?.reviewedOn}`,
    ),
  ];
  return lines.length > linesShown
    ? [...lines.slice(0, linesShown), `and ${lines.length - linesShown} more`]
    : lines;
}

async function updateBaseline({ reviewed = false }: { reviewed?: boolean }): Promise<void> {
  const project = await loadProject(process.cwd());
  const report = await loadReport(project);
  const path = yamlPath(project.root, project.dirs.content, 'baseline');
  const file = pathFrom(project.root, path);
  const entries = project.baseline.filter(({ place }) => place?.file === file);
  const plan = planBaselineUpdate(report, entries, reviewed);
  for (const { id } of report.targets.filter((target) => isGated(target) && !canUpdate(target)))
    console.log(
      `${id} is left alone: its run is incomplete, or tested nothing. \`verdicts check\` says why.`,
    );
  if (plan.revisions.length + plan.additions.length === 0) {
    return console.log(`${file} needs no change.\n${gateSummary(report.gate)}`);
  }
  const exists = existsSync(path);
  const revisions = new Map(plan.revisions.map((revision) => [entries.indexOf(revision.entry), revision]));
  const text = editBaseline(exists ? readTypedFile(path, file) : '', revisions, plan.additions);
  await refuseInvalid(project, text, file);
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(
    project,
    path,
    exists && readFileSync(path).includes('\r\n') ? text.replaceAll('\n', '\r\n') : text,
  );

  const { gate } = await loadReport(await loadProject(project.root));
  console.log([...changeLines(plan), `Updated ${file}.`, gateSummary(gate)].join('\n'));
}

export default function define(command: Command): void {
  command
    .option('--reviewed', 'record that every entry was reviewed on the suite version of the current runs')
    .addHelpText('after', '\nExample:\n  verdicts baseline && $EDITOR content/baseline.yaml')
    .action(updateBaseline);
}
