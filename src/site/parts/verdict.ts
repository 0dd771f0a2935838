import { reasons } from '../../model/reasons.ts';
import type { ScenarioResult } from '../../model/report.ts';
import { reasonSuffix, type Reason, type Verdict, type VerdictWord } from '../../model/verdict.ts';
import { aside, link, separator, span, styled, type Attributes, type Inline } from '../document/nodes.ts';
import type { Filter } from '../links.ts';
import { brief, number } from './words.ts';

type Qualified = Verdict & Pick<ScenarioResult, 'advisory'> & { retry?: ScenarioResult['retry'] | true };

export const verdictWords: VerdictWord[] = ['passed', 'failed', 'blocked'];

export function verdictText(result: Qualified): string {
  if (result.verdict === 'passed' && result.retry) return 'passed on retry';
  return result.verdict === 'failed' && result.advisory ? 'failed (advisory)' : result.verdict;
}

/** Words in a verdict's colour, after its icon. */
export function mark(verdict: VerdictWord, words: string, href?: string): Inline {
  const className = `vd-v vd-${verdict}`;
  return href ? styled(link(href, words), { class: className }) : span(className, words);
}

export const chip = (result: Qualified, href?: string): Inline =>
  mark(result.verdict, verdictText(result), href);

/** A verdict for a sentence. A blocked one always includes its reason. */
export function verdictPhrase(result: Qualified, href?: string, times?: number): Inline {
  const words = (times ? `${number(times)} ` : '') + verdictText(result);
  return [mark(result.verdict, words, href), reasonSuffix(result)];
}

export const reasonLabel = ({ code }: Reason): Inline => span('vd-reason', reasons[code].label);

export const reasonText = (reason: Reason): Inline => [
  reasonLabel(reason),
  separator(': '),
  brief(reason.detail),
];

/** A verdict for a cell, with a blocked one's reason below it. A narrow cell shows only the reason's label. */
export function verdictBlock(result: Qualified, href?: string, showReason = reasonText): Inline {
  return [chip(result, href), result.verdict === 'blocked' && aside(showReason(result.reason))];
}

/** `data-` attributes for the browser's filter. On a container, they apply to every row in it. */
export function filterData(values: {
  [Name in keyof Filter]?: string | (string | false | undefined)[];
}): Attributes {
  const attributes: Attributes = {};
  for (const name in values) {
    const value = values[name as keyof Filter];
    if (value === undefined) continue;
    const words = (Array.isArray(value) ? value : [value]).filter((word) => typeof word === 'string');
    if (words.length > 0)
      attributes[`data-${name}`] = words.map((word) => encodeURIComponent(word.toWellFormed())).join(' ');
  }
  return attributes;
}

/** Makes a row one that the filter shows or hides, with these verdicts. */
export function filterable(results: readonly (Verdict | undefined)[]): Attributes {
  const codes = results.map((result) => result?.verdict === 'blocked' && result.reason.code);
  return {
    'data-v': verdictWords.filter((word) => results.some((one) => one?.verdict === word)).join(' '),
    ...filterData({ reason: [...new Set(codes)] }),
  };
}
