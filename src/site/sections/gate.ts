import { gateCauses, type Gate, type GateCause, type GateItem } from '../../model/gate.ts';
import type { TargetReport } from '../../model/report.ts';
import type { VerdictWord } from '../../model/verdict.ts';
import { causesText } from '../changes/words.ts';
import { itemId } from '../claims/evidence.ts';
import {
  aside,
  bullets,
  code,
  footnote,
  item,
  joined,
  link,
  list,
  paragraph,
  span,
  strong,
  styled,
} from '../document/nodes.ts';
import type { Blocks, Inline } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { filtered, generatedHref, listHref } from '../links.ts';
import { unexpectedIn } from '../lookup.ts';
import { policySentences, targetIdLink, targetLink } from '../parts/target.ts';
import { allOf, andMore, inlineMessage, namedInSummary, number } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

export function gateLine({ report: { gate, totals } }: ViewContext): Inline {
  if (gate.state === 'none')
    return ['not in use', aside('Every target is report-only, so the gate judges nothing.')];
  const state = span(`vd-gate vd-${gate.state}`, gate.state);
  if (gate.state === 'red') return [state, aside(causesText(gate))];
  const isAllPassed = totals.scenarios.failed + totals.scenarios.blocked === 0;
  return [
    state,
    aside(
      isAllPassed
        ? 'No result is unexpected.'
        : 'Not everything passed: the rest is in the baseline, allowed, or report-only.',
    ),
  ];
}

function gateItem(context: ViewContext, { target, scenario, check, message }: GateItem): Inline {
  const result = scenario !== undefined && [
    link(scenarioHref(context, target, scenario), code(itemId({ scenario, check }))),
    ' on ',
  ];
  return [result, targetIdLink(context, target), aside(inlineMessage(message))];
}

const unexpectedVerdicts: Partial<Record<GateCause, VerdictWord>> = {
  'unexpected-failure': 'failed',
  'unexpected-block': 'blocked',
};

/** "and 40 more" for a cause of a red gate, with links to the full list. */
function restOf(context: ViewContext, name: GateCause, left: number): Inline {
  const { report } = context;
  const verdict = unexpectedVerdicts[name];
  if (!verdict) return andMore(left, filtered(generatedHref(context, 'baseline'), { tag: name }));
  const targets = report.targets.filter(({ id }) =>
    unexpectedIn(report, id)
      .values()
      .some((results) => results.some((each) => each.verdict === verdict)),
  );
  const hrefOf = ({ id }: TargetReport) => listHref(context, id, { tag: `unexpectedly-${verdict}` });
  const [only, second] = targets;
  if (only && !second) return andMore(left, hrefOf(only));
  return [`and ${number(left)} more, in `, allOf(targets, (target) => link(hrefOf(target), target.title))];
}

function cause(context: ViewContext, { cause: name, count, items }: Gate['causes'][number]) {
  // Targets have no list of their own to link to, so all of them are named.
  const shown = items[0]?.scenario === undefined ? items : items.slice(0, namedInSummary);
  return item(
    paragraph(strong(gateCauses[name].title), `: ${number(count)}`),
    bullets([
      ...shown.map((each) => gateItem(context, each)),
      count > shown.length && restOf(context, name, count - shown.length),
    ]),
  );
}

/** Why the gate is red. Nothing while it is green. */
export function gateCauseList(context: ViewContext): Blocks {
  const causes = list(context.report.gate.causes.map((each) => cause(context, each)));
  return causes && styled(causes, { class: 'vd-causes' });
}

/** The gate's state and rule, and the targets that have other settings. */
export function gate(context: ViewContext): Blocks {
  if (context.report.gate.state === 'none') return paragraph('The gate is ', gateLine(context));
  const exceptions = context.report.targets.filter((target) => policySentences(target).length > 0);
  const alike = Map.groupBy(exceptions, ({ policy: { sources, maxAge, ...rest }, control }) =>
    JSON.stringify([rest, !control]),
  );
  const lines = [...alike.values()].map((targets) => [
    allOf(targets, (target) => targetLink(context, target)),
    aside(targets[0] && joined(policySentences(targets[0]), ' ')),
  ]);
  return [
    paragraph(
      [
        'The ',
        strong('gate'),
        ' is the check in this project’s CI: it turns red on any result that the maintainers did not expect. ',
      ],
      ['The ', strong('baseline'), ' lists the failures and gaps that they know of, each with its reason.'],
      exceptions.some(({ policy }) => policy.reportOnly) && [
        ' The gate ignores a target that is ',
        strong('report-only'),
        '.',
      ],
    ),
    paragraph('The gate is ', gateLine(context)),
    gateCauseList(context),
    footnote(
      'The gate is red for a scored result that is failed or blocked and not in the baseline, a baseline entry that no longer holds, a run that is missing, incomplete or stale, or a control that did not fail.',
      lines.length > 0 && ' These targets have other settings:',
    ),
    bullets(lines),
  ];
}
