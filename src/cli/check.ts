import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { selectTargets } from '../config/targets.ts';
import { git } from '../util/git.ts';
import { loadProject } from '../config/load.ts';
import { narrowedTo } from '../judge/gate.ts';
import { checkPages } from '../prose/project.ts';
import { loadReport } from '../report/report.ts';
import { rememberReports } from '../sources/outputs.ts';
import { annotations } from '../terminal/annotations.ts';
import { gateText } from '../terminal/gate.ts';

async function check(references: string[], options: { junit?: string; json?: boolean }): Promise<void> {
  const project = await loadProject(process.cwd());
  const ids = selectTargets(project, references).map(({ id }) => id);
  const whole = await loadReport(project, { ignoreReleases: true });
  const isWhole = references.length === 0;
  const report = isWhole ? whole : narrowedTo(whole, ids);
  const typed = isWhole ? await checkPages(project, report) : [];
  if (options.junit) {
    const { junitXml } = await import('../terminal/junit.ts');
    mkdirSync(dirname(options.junit), { recursive: true });
    writeFileSync(options.junit, junitXml(report));
    rememberReports(project, [options.junit]);
  }
  const state = typed.length > 0 ? 'red' : report.gate.state;
  process.exitCode = state === 'red' ? 1 : 0;
  if (options.json) {
    const freshness = Object.fromEntries(report.targets.map((target) => [target.id, target.freshness]));
    return console.log(JSON.stringify({ ...report.gate, state, typed, freshness }));
  }
  if (process.env.GITHUB_ACTIONS !== 'true') return console.log(gateText(report, typed));

  // The runner would obey a workflow command in a result's text, so commands are off while that is printed.
  const token = crypto.randomUUID();
  const folder = git(project.root, ['rev-parse', '--show-prefix']) ?? '';
  const lines = [`::stop-commands::${token}`, gateText(report, typed), `::${token}::`];
  console.log([...lines, ...annotations(report.gate, typed, folder)].join('\n'));
}

export default function define(command: Command): void {
  command
    .argument('[target...]', 'gate only these targets, and no pages')
    .option('--junit <file>', 'also write the verdicts as JUnit XML')
    .option('--json', 'print the gate as JSON')
    .addHelpText('after', '\nExample:\n  verdicts check --junit reports/verdicts.xml')
    .action(check);
}
