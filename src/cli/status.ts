import type { Command } from 'commander';
import { loadProject } from '../config/load.ts';
import { loadReport } from '../report/report.ts';
import { gateSummary } from '../terminal/gate.ts';
import { statusText } from '../terminal/status.ts';

export default function define(command: Command): void {
  command
    .option('--json', 'print the Report as JSON')
    .option('--all', 'list every scenario, not only those that need a look')
    .addHelpText('after', "\nExample:\n  verdicts status --json | jq '.targets[].counts.scenarios'")
    .action(async (options: { json?: boolean; all?: boolean }) => {
      const report = await loadReport(await loadProject(process.cwd()));
      const text = options.json
        ? JSON.stringify(report)
        : `${statusText(report, options)}\n\n${gateSummary(report.gate)}`;
      process.stdout.write(`${text}\n`);
    });
}
