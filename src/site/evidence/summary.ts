import type { TargetReport } from '../../model/report.ts';
import { refersTo } from '../../model/target.ts';
import { memo } from '../../util/memo.ts';
import { isWebUrl } from '../../util/url.ts';
import {
  box,
  code,
  footnote,
  joined,
  link,
  paragraph,
  scriptLink,
  strong,
  styled,
} from '../document/nodes.ts';
import type { Blocks, Inline } from '../document/nodes.ts';
import { testedReleases } from '../parts/since.ts';
import { asOf } from '../parts/stamp.ts';
import { checkList, scenarioList, tallyWords, targetTally } from '../parts/tally.ts';
import { policySentences, targetIdLink } from '../parts/target.ts';
import { reasonText } from '../parts/verdict.ts';
import { allOf, brief, count, someOf, total } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { exchangeList } from './exchange.ts';
import { scenarioLink } from './layout.ts';

export const notWitnessed =
  'The suite can pass a subject that it never reached, and fail one that only lacks a test fixture. Without a witness, Verdicts corrects only what the result files prove.';

export function callout(kind: 'warn' | 'info', title: string, ...content: Inline[]): Blocks {
  return styled(paragraph(strong(title), ' ', content), { class: `vd-callout vd-${kind}` });
}

function callouts(context: ViewContext, target: TargetReport): Blocks {
  const { run, control, freshness, blockedBy } = target;
  const policy = policySentences(target);
  return [
    control !== undefined &&
      callout(
        'info',
        'This is a control.',
        'It runs the suite of ',
        controlled(context, control),
        ' on a build that should fail, and stays out of matrices and totals.',
      ),
    run?.imported &&
      callout(
        'warn',
        'These results are self-reported.',
        'They were not measured here, but imported from ',
        code(brief(run.imported.from)),
        isWebUrl(run.imported.evidenceUrl) && ['. See ', link(run.imported.evidenceUrl, 'their evidence')],
        '.',
      ),
    target.supersededBy !== undefined &&
      callout(
        'info',
        'This is an earlier release.',
        targetIdLink(context, target.supersededBy),
        ' alone decides the subject’s verdict.',
      ),
    !run && callout('warn', 'No run is recorded.', 'Nothing is known about this target.'),
    target.incomplete && callout('warn', 'The run is incomplete.', reasonText(target.incomplete)),
    exchangeList(run?.exchanges, true),
    run &&
      freshness.state === 'stale' &&
      callout(
        'warn',
        'This evidence is stale.',
        freshness.detail,
        !!blockedBy.stale && ' What passed in it is blocked until the target runs again.',
      ),
    run?.witnessed === false && callout('warn', 'This run was not witnessed.', notWitnessed),
    run &&
      !run.imported &&
      freshness.state === 'unknown' &&
      callout('info', 'Freshness is unknown.', freshness.detail),
    policy.length > 0 && callout('info', 'Gate settings.', joined(policy, ' ')),
    run?.notices?.map((notice) => callout('info', 'Notice.', brief(notice))),
  ];
}

/** The targets that a control's reference names. */
export function controlled(context: ViewContext, reference: string): Inline {
  const targets = context.report.targets.filter(({ id, control }) => !control && refersTo(reference, id));
  return targets.length > 0 ? allOf(targets, ({ id }) => targetIdLink(context, id)) : code(reference);
}

// Memoized, since each page of a long list repeats the summary.
const scoredFailures = memo(({ scenarios }: TargetReport) =>
  scenarios.filter(({ verdict, scored }) => scored && verdict === 'failed'),
);

/** A target's counts, and any warning about its run. */
export function summary(context: ViewContext, target: TargetReport): Blocks {
  const { checks, unscored } = target.counts;
  const stamp = asOf(context, [target]);
  const failures = scoredFailures(target);
  const named = ({ id }: { id: string }) => scenarioLink(context, target.id, id);
  const unscoredList = scenarioList(context, target, false);
  const figures = [
    total(checks) > total(target.counts.scenarios) && [
      'Their checks: ',
      tallyWords(checks, checkList(context, target)),
      '.',
    ],
    total(unscored.scenarios) > 0 && [
      scriptLink(unscoredList(), undefined, count(total(unscored.scenarios), 'unscored scenario')),
      ', counted apart: ',
      tallyWords(unscored.scenarios, unscoredList),
      '.',
    ],
    stamp && ['Results are ', stamp, '.'],
  ].filter(Boolean);
  return [
    target.scenarios.length > 0 &&
      box({ class: 'vd-hero', 'data-pagefind-ignore': '' }, [
        paragraph(targetTally(context, target)),
        failures.length > 0 &&
          footnote('Failed: ', someOf(failures, named, scenarioList(context, target)('failed')), '.'),
        figures.length > 0 && footnote(joined(figures, ' ')),
      ]),
    callouts(context, target),
    testedReleases([target]),
  ];
}
