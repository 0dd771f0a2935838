import { targetsById } from '../../judge/lookup.ts';
import type { Report, TargetReport } from '../../model/report.ts';
import { memo } from '../../util/memo.ts';
import { publishedTargets } from '../lookup.ts';
import { subjectTitle } from '../parts/target.ts';

/** Targets that are shown side by side. */
export interface Family {
  title: string;
  targets: TargetReport[];
  suiteVersionsDiffer?: true;
}

/** One matrix for each subject, role and format. */
export function familiesOf(targets: TargetReport[]): Family[] {
  const alike = Map.groupBy(targets, ({ subject, role, format }) => [subject.id, role, format].join('\0'));
  // A target that never ran keeps its column, or the others would pass for the whole.
  const groups = [...alike.values()].filter((members) =>
    members.some(({ scenarios }) => scenarios.length > 0),
  );
  const perSubject = Map.groupBy(groups.flat(), ({ subject }) => subject.id);
  return groups.flatMap((members) => {
    const [first] = members;
    if (!first) return [];
    const { subject, role, format } = first;
    const siblings = perSubject.get(subject.id) ?? [];
    const title = subjectTitle(first);
    const saysRole = role !== undefined && title.toLowerCase().includes(role);
    const kind = siblings.length > members.length ? (role ?? format) : !saysRole && role;
    return { title: kind ? `${title} (${kind})` : title, targets: members };
  });
}

/** Different subjects on one suite. */
export const comparisonsOf = memo((report: Report): Family[] =>
  (report.comparisons ?? []).map((comparison) => ({
    ...comparison,
    targets: comparison.targets.flatMap((id) => targetsById(report).get(id) ?? []),
  })),
);

export const includesAll = ({ targets }: Family, others: TargetReport[]): boolean =>
  others.every((target) => targets.includes(target));

/** The fewest families of which every matrix of the site shows a part. */
export const widestFamilies = memo((report: Report): Family[] => {
  const comparisons = comparisonsOf(report);
  const others = familiesOf(publishedTargets(report)).filter(
    ({ targets }) => !comparisons.some((comparison) => includesAll(comparison, targets)),
  );
  return [...comparisons, ...others];
});
