import { reasons, type ReasonCode } from '../../model/reasons.ts';
import type { TargetReport } from '../../model/report.ts';
import type { Tally, VerdictWord } from '../../model/verdict.ts';
import { aside, joined, scriptLink, separator, span, type Drawing, type Inline } from '../document/nodes.ts';
import { listHref } from '../links.ts';
import type { ViewContext } from '../types.ts';
import { verdictWords } from './verdict.ts';
import { count, number, tallyOf, total } from './words.ts';

export function bar(counts: Tally): Drawing {
  const parts = verdictWords
    .filter((word) => counts[word] > 0)
    .map((word) => `<i class="vd-${word}" style="flex:${counts[word]}"></i>`);
  return { type: 'drawing', value: `<span class="vd-bar" aria-hidden="true">${parts.join('')}</span>` };
}

/** The share that passed, rounded down so that "100%" means all. None where nothing passed or failed. */
export function share(counts: Tally): Inline {
  const percent = Math.floor((counts.passed * 1000) / total(counts)) / 10;
  return counts.passed + counts.failed > 0 && [span('vd-share', `${percent}%`), separator(': ')];
}

/** The address of the results that a count stands for: those with a verdict, or all. */
export type ListOf = (verdict?: VerdictWord) => string;

/** All three figures. Those above zero have a colour, and open their list. */
export function tallyMarks(counts: Tally, listOf?: ListOf): Inline {
  return verdictWords.map((word, index) => {
    const words = `${number(counts[word])} ${word}`;
    const figure =
      counts[word] > 0 ? scriptLink(listOf?.(word), `vd-v vd-${word}`, words) : span('vd-zero', words);
    return [index > 0 && separator(', '), figure];
  });
}

/** All three figures for a sentence. */
export function tallyWords(counts: Tally, listOf?: ListOf): Inline {
  const figure = (word: VerdictWord) =>
    scriptLink(counts[word] > 0 ? listOf?.(word) : undefined, undefined, `${number(counts[word])} ${word}`);
  return joined(verdictWords.map(figure), ', ');
}

/** The figures that are above zero. */
export function shortTally(counts: Tally): string {
  return verdictWords
    .flatMap((word) => (counts[word] > 0 ? `${number(counts[word])} ${word}` : []))
    .join(', ');
}

export function tallyLine(counts: Tally, unit: string, listOf?: ListOf): Inline {
  const all = scriptLink(listOf?.(), undefined, count(total(counts), unit));
  return span('vd-tally', [tallyMarks(counts, listOf), ' ', span('vd-unit', ['of ', all])]);
}

/** A target's scored scenarios, or its unscored ones. */
export function scenarioList(context: ViewContext, target: TargetReport, scored = true): ListOf {
  const hasUnscored = total(target.counts.unscored.scenarios) > 0;
  return (verdict) =>
    listHref(context, target.id, { verdict, scored: hasUnscored || !verdict ? String(scored) : undefined });
}

/** The scored scenarios of a target that have a check with some verdict. */
export const checkList =
  (context: ViewContext, target: TargetReport): ListOf =>
  (check) =>
    listHref(context, target.id, { check, scored: 'true' });

/** Says "scored" only if the target has unscored scenarios too. */
export const scenarioUnit = ({ counts }: TargetReport): string =>
  total(counts.unscored.scenarios) > 0 ? 'scored scenario' : 'scenario';

const asPredicate = (label: string) =>
  /^(?:not |skipped|timed|inconclusive)/.test(label) ? label : `blocked as “${label}”`;

/** A target's scored scenarios in plain words. */
export function targetFigures(target: TargetReport): string {
  return target.run ? tallyOf(target.counts.scenarios, scenarioUnit(target)) : 'no run recorded';
}

/** Why a target's scenarios are blocked, in words that do not make an ordinary product look broken. */
function blockedText(context: ViewContext, target: TargetReport): Inline {
  const { scenarios } = target.counts;
  if (scenarios.blocked === 0) return undefined;
  const {
    'missing-fixture': fixtures = 0,
    'capability-not-declared': features = 0,
    stale,
    ...rest
  } = target.blockedBy;
  const unoffered = fixtures + features;
  const tested = scenarios.passed + scenarios.failed;
  const others = (Object.entries(rest) as [ReasonCode, number][]).sort((a, b) => b[1] - a[1]);
  const part = (reason: string, size: number, words: string) =>
    scriptLink(
      listHref(context, target.id, { reason, scored: 'true' }),
      undefined,
      `${number(size)} ${words}`,
    );
  const lacking = unoffered === 1 ? 'needs a fixture or feature' : 'need fixtures or features';
  const parts = [
    // A stale pass was tested too, so the figure would be too low beside one.
    tested > 0 && !stale && `${number(tested)} tested, ${number(scenarios.passed)} passed`,
    !!stale && part('stale', stale, `passed when last run, and ${stale === 1 ? 'is' : 'are'} now stale`),
    unoffered > 0 &&
      part('missing-fixture,capability-not-declared', unoffered, `${lacking} that it doesn’t offer`),
    ...others.map(([code, size]) => part(code, size, asPredicate(reasons[code].label))),
  ];
  return joined(parts, '; ');
}

/** A target's scored scenarios: a bar, the figures, and what blocks the rest. */
export function targetTally(context: ViewContext, target: TargetReport): Inline {
  const { scenarios } = target.counts;
  const line = tallyLine(scenarios, scenarioUnit(target), scenarioList(context, target));
  return [bar(scenarios), line, aside(blockedText(context, target))];
}
