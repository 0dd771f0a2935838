import type { TargetReport } from '../../model/report.ts';
import { shellWord } from '../../util/shell-word.ts';
import { code, codeBlock, footnote, paragraph, type Blocks } from '../document/nodes.ts';
import { commitLink, stamp } from '../parts/stamp.ts';
import { brief, excerpt } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

function commands({ id, runnable, run }: TargetReport): string[] {
  const recorded = run?.origin === 'ingest' ? run.command : undefined;
  if (runnable && !recorded) return [`verdicts run ${shellWord(id)}`];
  return [...(recorded ? [excerpt(recorded)] : []), `verdicts ingest ${shellWord(id)} RESULTS`];
}

export function reproduce(context: ViewContext, targets: readonly TargetReport[]): Blocks {
  const runs = targets.flatMap(({ run, selfReported, control }) =>
    // A control tests another build, so its commit is not the one to check out.
    run && !selfReported && (!control || targets.length === 1) ? run : [],
  );
  const [run] = runs;
  const commit = runs.every((other) => other.commit === run?.commit) ? run?.commit : undefined;
  const where = commit
    ? [', at commit ', commitLink(context, commit, 12)]
    : runs.some((each) => each.commit)
      ? ', at the commit that each target’s evidence names, where it is known'
      : runs.length > 0 && ' (the commit that was tested is unknown)';
  const lines = targets.flatMap(commands);
  const isRunnable = targets.every(
    ({ runnable, run }) => runnable && !(run?.origin === 'ingest' && run.command),
  );
  return [
    paragraph('In the project’s folder', stamp(where), ':'),
    codeBlock(lines.join('\n'), 'sh'),
    footnote(
      ['The ', code('verdicts'), ' command is that of Verdicts, which built this site.'],
      !isRunnable && [
        ' Where the suite runs elsewhere, ',
        code('RESULTS'),
        ' stands for the files that it writes.',
      ],
      targets.length === 1 &&
        run?.origin === 'run' &&
        run.command && [' The recorded run’s own command was ', stamp(code(brief(run.command))), '.'],
      stamp(
        runs.some(({ dirty }) => dirty) &&
          ' The recorded results include uncommitted changes, so testing the commit alone may give other results.',
      ),
    ),
  ];
}
