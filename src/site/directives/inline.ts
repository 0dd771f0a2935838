import { sumTallies, worstResult } from '../../judge/compare.ts';
import { areaIn, scenariosById, subjectsById, targetsBehind } from '../../judge/lookup.ts';
import { sinceText } from '../../model/release.ts';
import type { TargetReport } from '../../model/report.ts';
import type { VerdictWord } from '../../model/verdict.ts';
import { suggest } from '../../util/problem.ts';
import { claimVerdict, dated } from '../claims/inline.ts';
import { scriptLink, type Inline } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { filtered, generatedHref, listHref } from '../links.ts';
import type { ListOf } from '../parts/tally.ts';
import { verdictPhrase, verdictWords } from '../parts/verdict.ts';
import { number, tallyOf, total } from '../parts/words.ts';
import {
  areaOf,
  chosenTargets,
  claimOf,
  flagOf,
  newestOf,
  oneOf,
  oneTarget,
  refuse,
  type Call,
} from './arguments.ts';

/** With no list of scenarios, an unknown one may be a result that the run lost. That must not stop the build. */
function refuseUnknown(call: Call, target: TargetReport, id: string): void {
  const scenarios = scenariosById(target);
  if (scenarios.has(id) || (target.scenarioSet ?? 'open') === 'open') return;
  refuse(call, `names "${id}", which is no scenario of ${target.id}`, suggest(id, [...scenarios.keys()]));
}

const importMark = (targets: TargetReport[]) =>
  targets.some(({ selfReported }) => selfReported) && ' (self-reported)';

export function verdict(call: Call): Inline {
  const { context, label, attributes } = call;
  const { id, target: reference, subject, scenario } = attributes;
  const group = areaOf(call);
  if ((reference ?? scenario ?? group) === undefined && (label || id || subject === undefined)) {
    const claim = claimOf(call);
    return dated(context, targetsBehind(context.report, claim), claimVerdict(context, claim));
  }
  if (label || id) {
    refuse(
      call,
      'names both a claim and a result',
      'Write `:verdict[claim]` or `:verdict{target=… scenario=…}`.',
    );
  }
  if (scenario !== undefined && group !== undefined) refuse(call, 'names both a scenario and a group');
  // A subject's verdict is the worst of its targets'.
  const isOfSubject =
    subject !== undefined && !subject.includes(',') && (reference ?? scenario) === undefined;
  const targets = isOfSubject ? newestOf(call) : [oneTarget(call)];
  if (scenario !== undefined) for (const target of targets) refuseUnknown(call, target, scenario);
  const result = worstResult(targets, { scenario, area: group });
  if (!result) return undefined;
  const { owner } = result;
  const href =
    group === undefined
      ? scenarioHref(context, owner.id, scenario)
      : listHref(context, owner.id, { area: group });
  const since = scenario !== undefined && owner.earlierReleases && scenariosById(owner).get(scenario)?.since;
  return dated(context, targets, [
    verdictPhrase(result, href),
    since && `, ${sinceText(since)}`,
    importMark(targets),
  ]);
}

export function figure(call: Call): Inline {
  const { context } = call;
  const { report } = context;
  const unit = oneOf(call, 'unit', call.attributes.unit ?? 'scenarios', ['scenarios', 'checks', 'claims']);
  const isScored = flagOf(call, 'scored');
  const chosen = chosenTargets(call);
  const area = areaOf(call);
  const { subject = '', target, format } = call.attributes;
  const claims = chosen
    ? !(target ?? format) && subjectsById(report).get(subject)?.totals.claims
    : report.totals.claims;
  if (unit === 'claims' && (!claims || !isScored))
    refuse(
      call,
      'counts claims for the whole project or for one `subject`',
      'Leave out the other attributes.',
    );
  if (area !== undefined && unit !== 'scenarios') refuse(call, 'counts only the scenarios of a `group`');
  const targets = newestOf(call);
  const countsOf = (each: TargetReport) => {
    if (area !== undefined) return areaIn(each, area, isScored)?.counts ?? [];
    return (isScored ? each.counts : each.counts.unscored)[unit === 'checks' ? unit : 'scenarios'];
  };
  const tally = unit === 'claims' && claims ? claims : sumTallies(targets.flatMap(countsOf));
  const [only, second] = targets;
  const listOf: ListOf = (verdict) => {
    if (unit === 'claims') return filtered(generatedHref(context, 'capabilities'), { verdict });
    if (!only || second) return filtered(generatedHref(context, 'index'), { verdict });
    return listHref(context, only.id, {
      [unit === 'checks' ? 'check' : 'verdict']: verdict,
      scored: String(isScored),
      area,
    });
  };
  // A count of zero has no list, and perhaps no page.
  const linked = (size: number, words: string, verdict?: VerdictWord) => [
    scriptLink(size > 0 ? listOf(verdict) : undefined, undefined, words),
    importMark(targets),
  ];
  if (!call.label)
    return linked(total(tally), tallyOf(tally, (isScored ? '' : 'unscored ') + unit.slice(0, -1)));
  const word = oneOf(call, 'figure', call.label, [...verdictWords, 'total']);
  return word === 'total'
    ? linked(total(tally), number(total(tally)))
    : linked(tally[word], number(tally[word]), word);
}
