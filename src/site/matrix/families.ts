import type { Report, TargetReport } from '../../model/report.ts';
import { publishedTargets, scenariosById } from '../lookup.ts';
import { memo } from '../memo.ts';
import { subjectTitle } from '../parts/target.ts';

/** Targets that are shown side by side. */
export interface Family {
  title: string;
  targets: TargetReport[];
}

const differ = (targets: TargetReport[], part: (target: TargetReport) => string | undefined) =>
  new Set(targets.map(part)).size > 1;

/** What tells a target from the others of its table. */
export function columnLabel(target: TargetReport, all: TargetReport[]): string {
  if (all.length === 1) return target.protocol ?? target.platform ?? target.title;
  const label = (each: TargetReport) =>
    differ(all, ({ subject }) => subject.id)
      ? subjectTitle(each)
      : [each.protocol, each.platform].filter(Boolean).join(', ');
  const labels = all.map(label);
  if (new Set(labels).size === all.length && !labels.includes('')) return label(target);
  return new Set(all.map(({ title }) => title)).size === all.length ? target.title : target.id;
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

function sharesScenarios(a: TargetReport, b: TargetReport): boolean {
  const others = scenariosById(b);
  return a.scenarios.filter(({ id }) => others.has(id)).length * 2 > a.scenarios.length;
}

/** Different subjects that ran the same scenarios in the same setting. */
export const comparisonsOf = memo((report: Report): Family[] => {
  const withScenarios = publishedTargets(report).filter(({ scenarios }) => scenarios.length > 0);
  const alike = Map.groupBy(withScenarios, ({ format, role, protocol }) =>
    [format, role, protocol].join('\0'),
  );
  return [...alike.values()].flatMap((candidates) => {
    if (!differ(candidates, ({ subject }) => subject.id)) return [];
    const sets: TargetReport[][] = [];
    for (const target of candidates) {
      const set = sets.find(([first]) => first && sharesScenarios(target, first));
      if (set) set.push(target);
      else sets.push([target]);
    }
    return sets.flatMap((targets) => {
      const [first] = targets;
      if (!first || !differ(targets, ({ subject }) => subject.id)) return [];
      const kind = first.role
        ? `Subjects in the ${first.role} role`
        : `Subjects with the scenarios of ${first.title}`;
      return { title: first.protocol ? `${kind}, ${first.protocol}` : kind, targets };
    });
  });
});
