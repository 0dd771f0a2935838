import type { Command } from 'commander';
import type { Report } from '../model/report.ts';
import { answerFor, answersShown, type Locate } from '../site/explain/answer.ts';
import { search } from '../site/explain/search.ts';
import { explainText } from '../terminal/explain.ts';

interface Source {
  report: Report;
  locate: Locate;
}

async function fromProject(): Promise<Source> {
  const [{ loadProject }, { loadReport }, { pathFrom }, { targetFolder }] = await Promise.all([
    import('../config/load.ts'),
    import('../report/report.ts'),
    import('../util/paths.ts'),
    import('../store/read.ts'),
  ]);
  const project = await loadProject(process.cwd());
  return {
    report: await loadReport(project),
    locate: ({ id, run }) => `${pathFrom(project.root, targetFolder(project.dirs.results, id))}/${run?.id}/`,
  };
}

async function fromPublished(source: string): Promise<Source> {
  const [{ openPublished }, { evidenceName }, { reportAt }] = await Promise.all([
    import('../store/published/source.ts'),
    import('../site/links.ts'),
    import('../judge/lapse.ts'),
  ]);
  const { report, home } = await openPublished(source);
  return {
    report: reportAt(report, new Date()),
    locate: ({ id }) => home && `${home}${evidenceName(id)}.md`,
  };
}

export default function define(command: Command): void {
  command
    .argument('<id or words...>', 'a claim, target, scenario or check, or words from its name')
    .option('--from <status.json>', 'ask a published site, by URL or path, and not the project')
    .option('--json', 'print the answers as JSON')
    .option('--all', `answer for every match, not only the first ${answersShown}`)
    .addHelpText('after', '\nExample:\n  verdicts explain image content --from https://acme.example/status/')
    .action(
      async (words: string[], { from, json, all }: { from?: string; json?: boolean; all?: boolean }) => {
        const query = words.join(' ').trim();
        const { report, locate } = await (from === undefined ? fromProject() : fromPublished(from));
        const found = search(report, query);
        const matches = (all ? found : found.slice(0, answersShown)).map((match) =>
          answerFor(report, match, locate),
        );
        const more = found.length - matches.length;
        process.stdout.write(
          `${json ? JSON.stringify({ query, matches, more }) : explainText(matches, more)}\n`,
        );
      },
    );
}
