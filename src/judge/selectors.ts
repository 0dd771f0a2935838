import type { Selector } from '../model/claims.ts';
import type { ScenarioResult, TargetReport } from '../model/report.ts';
import { fits } from '../util/pattern.ts';
import { decides, isMeantBy } from './releases.ts';

/** Whether a selector looks in a target. With no `target`, it looks in all that speak for their subjects. */
export function looksIn({ target, subject }: Pick<Selector, 'target' | 'subject'>, report: TargetReport) {
  const isNamed = target === undefined ? decides(report) : isMeantBy(target, report);
  return isNamed && (subject === undefined || subject.includes(report.subject.id));
}

export const isInGroups = ({ group: patterns }: Pick<Selector, 'group'>, { group }: ScenarioResult) =>
  patterns === undefined || patterns.some((pattern) => fits(pattern, group ?? ''));
