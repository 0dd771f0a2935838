import { reasons, type ReasonCode } from '../../model/reasons.ts';
import type { TargetReport } from '../../model/report.ts';
import type { Tally } from '../../model/verdict.ts';
import { aside, separator, span, type Drawing, type Inline } from '../document/nodes.ts';
import { mark, verdictWords } from './verdict.ts';
import { count, number, tallyOf, total } from './words.ts';

export function bar(counts: Tally): Drawing {
  const parts = verdictWords
    .filter((word) => counts[word] > 0)
    .map((word) => `<i class="vd-${word}" style="flex:${counts[word]}"></i>`);
  return { type: 'drawing', value: `<span class="vd-bar" aria-hidden="true">${parts.join('')}</span>` };
}

/** All three figures, of which those above nought have a colour. */
export function tallyMarks(counts: Tally): Inline {
  return verdictWords.map((word, index) => {
    const words = `${number(counts[word])} ${word}`;
    return [index > 0 && separator(', '), counts[word] > 0 ? mark(word, words) : span('vd-zero', words)];
  });
}

/** The figures that are above nought. */
export function shortTally(counts: Tally): string {
  return verdictWords
    .flatMap((word) => (counts[word] > 0 ? `${number(counts[word])} ${word}` : []))
    .join(', ');
}

export function tallyLine(counts: Tally, unit: string): Inline {
  return span('vd-tally', [tallyMarks(counts), ' ', span('vd-unit', `of ${count(total(counts), unit)}`)]);
}

/** "Scored" says something only beside scenarios that are not. */
export const scenarioUnit = ({ counts }: TargetReport): string =>
  total(counts.unscored.scenarios) > 0 ? 'scored scenario' : 'scenario';

const asPredicate = (label: string) =>
  /^(?:not |skipped|timed|inconclusive)/.test(label) ? label : `blocked as “${label}”`;

/** A target's scored scenarios in plain words. */
export function targetFigures(target: TargetReport): string {
  return target.run ? tallyOf(target.counts.scenarios, scenarioUnit(target)) : 'no run recorded';
}

/** Why a target's scenarios are blocked, in words that do not make an ordinary product look broken. */
export function blockedText({ counts: { scenarios }, blockedBy }: TargetReport): string {
  if (scenarios.blocked === 0) return '';
  const {
    'missing-fixture': fixtures = 0,
    'capability-not-declared': features = 0,
    stale,
    ...rest
  } = blockedBy;
  const unoffered = fixtures + features;
  const tested = scenarios.passed + scenarios.failed;
  const others = (Object.entries(rest) as [ReasonCode, number][]).sort((a, b) => b[1] - a[1]);
  return [
    // A stale pass was tested too, so the figure would be too low beside one.
    tested > 0 && !stale && `${number(tested)} tested, ${number(scenarios.passed)} passed`,
    stale && `${number(stale)} passed when last run, and ${stale === 1 ? 'is' : 'are'} now stale`,
    unoffered > 0 &&
      `${number(unoffered)} ${unoffered === 1 ? 'needs a fixture or feature' : 'need fixtures or features'} that it doesn’t offer`,
    ...others.map(([code, size]) => `${number(size)} ${asPredicate(reasons[code].label)}`),
  ]
    .filter(Boolean)
    .join('; ');
}

/** A target's scored scenarios: a bar, the figures, and what blocks the rest. */
export function targetTally(target: TargetReport): Inline {
  const { scenarios } = target.counts;
  return [bar(scenarios), tallyLine(scenarios, scenarioUnit(target)), aside(blockedText(target))];
}
