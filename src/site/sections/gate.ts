import { gateCauses, type Gate, type GateItem } from '../../model/gate.ts';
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
} from '../document/nodes.ts';
import type { Blocks, Inline } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { policySentences, targetIdLink, targetLink } from '../parts/target.ts';
import { allOf, brief, number } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

export function gateLine({ report: { gate, totals, targets } }: ViewContext): Inline {
  const state = span(`vd-gate vd-${gate.state}`, gate.state);
  if (gate.state === 'red') {
    return [
      state,
      aside(gate.causes.map(({ cause, count }) => `${gateCauses[cause].title}: ${number(count)}.`).join(' ')),
    ];
  }
  if (targets.every(({ policy }) => policy.reportOnly))
    return [state, aside('Every target is report-only, so the gate judges nothing.')];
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
  return [result, targetIdLink(context, target), aside(brief(message))];
}

function cause(context: ViewContext, { cause: name, count, items }: Gate['causes'][number]) {
  const shown = items.slice(0, 4);
  return item(
    paragraph(strong(gateCauses[name].title), `: ${number(count)}`),
    bullets([
      ...shown.map((each) => gateItem(context, each)),
      count > shown.length && `and ${number(count - shown.length)} more`,
    ]),
  );
}

/** Why the gate is red. Nothing while it is green. */
export function gateCauseList(context: ViewContext): Blocks {
  return list(context.report.gate.causes.map((each) => cause(context, each)));
}

/** What the gate asks for, its state, and the targets that it treats otherwise. */
export function gate(context: ViewContext): Blocks {
  const departures = context.report.targets.filter((target) => policySentences(target).length > 0);
  const alike = Map.groupBy(departures, ({ policy: { sources, maxAge, ...rest }, control }) =>
    JSON.stringify([rest, !control]),
  );
  const lines = [...alike.values()].map((targets) => [
    allOf(targets, (target) => targetLink(context, target)),
    aside(targets[0] && joined(policySentences(targets[0]), ' ')),
  ]);
  return [
    paragraph('The gate is ', gateLine(context)),
    gateCauseList(context),
    footnote(
      'The gate is red for a scored result that is failed or blocked and not in the baseline, a baseline entry that no longer holds, a target with no run, stale evidence, or a control that did not fail.',
      lines.length > 0 && ' These targets have other settings:',
    ),
    bullets(lines),
  ];
}
