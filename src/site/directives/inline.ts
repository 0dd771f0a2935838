import type { TargetReport } from '../../model/report.ts';
import { blocked, type Tally, type Verdict, type VerdictWord } from '../../model/verdict.ts';
import { suggest } from '../../util/problem.ts';
import { claimVerdict, dated } from '../claims/inline.ts';
import { scriptLink, type Inline } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { filtered, generatedHref, listHref } from '../links.ts';
import { publishedTargets, scenariosById, targetsBehind } from '../lookup.ts';
import type { ListOf } from '../parts/tally.ts';
import { verdictPhrase, verdictWords } from '../parts/verdict.ts';
import { number, tallyOf, total } from '../parts/words.ts';
import { chosenTargets, claimOf, flagOf, oneOf, oneTarget, refuse, type Call } from './arguments.ts';

function resultOf(call: Call, target: TargetReport, id: string): Verdict {
  const scenarios = scenariosById(target);
  const scenario = scenarios.get(id);
  if (scenario) return scenario;
  // With no list this may be a result that the run lost, which must not stop the build. `check` reports it.
  if ((target.scenarioSet ?? 'open') === 'open') return blocked('not-run', 'The run holds no such result.');
  return refuse(
    call,
    `names "${id}", which is no scenario of ${target.id}`,
    suggest(id, [...scenarios.keys()]),
  );
}

export function verdict(call: Call): Inline {
  const { context, label, attributes } = call;
  const { id, target: reference, scenario } = attributes;
  if (reference === undefined && scenario === undefined) {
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
  const target = oneTarget(call);
  const result = scenario === undefined ? target : resultOf(call, target, scenario);
  return dated(context, [target], verdictPhrase(result, scenarioHref(context, target.id, scenario)));
}

function sum(tallies: Tally[]): Tally {
  const of = (word: keyof Tally) => tallies.reduce((figure, tally) => figure + tally[word], 0);
  return { passed: of('passed'), failed: of('failed'), blocked: of('blocked') };
}

export function figure(call: Call): Inline {
  const { context } = call;
  const { report } = context;
  const unit = oneOf(call, 'unit', call.attributes.unit ?? 'scenarios', ['scenarios', 'checks', 'claims']);
  const isScored = flagOf(call, 'scored');
  const chosen = chosenTargets(call);
  if (unit === 'claims' && (chosen || !isScored))
    refuse(call, 'counts claims for the whole project only', 'Leave out the other attributes.');
  const targets = chosen ?? publishedTargets(report);
  const tally =
    unit === 'claims'
      ? report.totals.claims
      : sum(targets.map(({ counts }) => (isScored ? counts : counts.unscored)[unit]));
  const [only, second] = targets;
  const listOf: ListOf = (verdict) => {
    if (unit === 'claims') return filtered(generatedHref(context, 'capabilities'), { verdict });
    if (!only || second) return filtered(generatedHref(context, 'index'), { verdict });
    return listHref(context, only.id, {
      [unit === 'checks' ? 'check' : 'verdict']: verdict,
      scored: String(isScored),
    });
  };
  // A count of zero has no list, and perhaps no page.
  const linked = (size: number, words: string, verdict?: VerdictWord) =>
    scriptLink(size > 0 ? listOf(verdict) : undefined, undefined, words);
  if (!call.label)
    return linked(total(tally), tallyOf(tally, (isScored ? '' : 'unscored ') + unit.slice(0, -1)));
  const word = oneOf(call, 'figure', call.label, [...verdictWords, 'total']);
  return word === 'total'
    ? linked(total(tally), number(total(tally)))
    : linked(tally[word], number(tally[word]), word);
}
