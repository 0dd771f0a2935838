import {
  changeKindNames,
  changeKinds,
  changeUnits,
  isClaimCell,
  type ChangeKind,
  type Changes,
  type ResultChange,
  type UnitCounts,
} from '../../model/changes.ts';
import { gateCauses } from '../../model/gate.ts';
import { impactNames, impacts, type InterfaceChange } from '../../model/interface.ts';
import { reasonSuffix, resultId } from '../../model/verdict.ts';
import { capital, count, number } from '../parts/words.ts';

function unitsText(counts: UnitCounts): string {
  const units = changeUnits.filter((unit) => counts[unit] > 0);
  return units
    .map((unit) => count(counts[unit], unit))
    .join(', ')
    .replace(/, (?=\S+ \w+$)/, ' and ');
}

export function transition({ before, after }: ResultChange): string {
  return `${before ? before.verdict + reasonSuffix(before) : 'new'} → ${after ? after.verdict + reasonSuffix(after) : 'gone'}`;
}

/** The suite's message, or the reason's detail. */
export function detailOf({ message, after }: ResultChange): string | undefined {
  return message ?? (after?.verdict === 'blocked' ? after.reason.detail : undefined);
}

export const idOf = (change: ResultChange): string => change.claim ?? resultId(change);

export const unitOf = ({ unit, unscored }: ResultChange) => (unscored ? `unscored ${unit}` : unit);

export function headline(changes: Changes): string {
  const { firstRun, regressed, counts, results, policy, staleness } = changes;
  const { breaking = [], unclassified = [] } = Object.groupBy(changes.interface, ({ impact }) => impact);
  const regressions = counts.regressed && `${unitsText(counts.regressed)} regressed`;
  if (firstRun) return 'first run, so there are no results to compare with';
  if (breaking.length > 0)
    return count(breaking.length, 'breaking interface change') + (regressions ? `; ${regressions}` : '');
  if (regressed) return regressions ?? 'a pass vanished';
  if (unclassified.length > 0) return `${count(unclassified.length, 'interface change')} cannot be classed`;
  const { length: untested } = changes.notCompared;
  if (untested > 0) return `no regression so far, with ${count(untested, 'target')} not compared`;
  const stale = staleness.filter(({ after }) => after).length;
  // A target that was not run again cannot show a regression.
  if (stale > 0) return `no regression so far, with ${count(stale, 'stale target')}`;
  if (results.length > 0 || changes.interface.length > 0) return 'no regression';
  return policy.length > 0 ? 'no result changed, but the rules did' : 'no changes';
}

export function gateText({ gate }: Changes): string {
  if (gate.state === 'none') return 'No result is gated.';
  const causes = new Map(
    gate.causes.map((each) => [each.cause, `${gateCauses[each.cause].title}: ${number(each.count)}.`]),
  );
  return [`The gate is ${gate.state}.`, ...causes.values()].join(' ');
}

export function stalenessText({ before, after }: Changes['staleness'][number]): string {
  if (!after) return 'was stale in the base, where its last results are used';
  return `is stale${before ? ' here and in the base' : ''}: the comparison uses a run that no longer describes it`;
}

export interface Section<Row = ResultChange> {
  heading: string;
  rows: Row[];
}

/** A section for each kind of change. `losses` are those that a reviewer must see first. */
export function sectionsOf({ counts, results }: Changes): { losses: Section[]; others: Section[] } {
  const rows = Map.groupBy(
    results.filter((change) => !isClaimCell(change)),
    ({ kind }) => kind,
  );
  const sections = (kinds: ChangeKind[]) =>
    kinds.flatMap((kind) => {
      const units = counts[kind];
      const heading = units && `${capital(changeKinds[kind].label)}: ${unitsText(units)}`;
      return heading ? { heading, rows: rows.get(kind) ?? [] } : [];
    });
  return { losses: sections(changeKindNames.slice(0, 2)), others: sections(changeKindNames.slice(2)) };
}

/** A section for each impact of an interface change. Breaking ones lead a report. */
export function interfaceSections(
  changes: Changes,
): Record<'breaking' | 'milder', Section<InterfaceChange>[]> {
  const sections = impactNames.map((impact) => {
    const rows = changes.interface.filter((change) => change.impact === impact);
    return { heading: `Interface, ${impacts[impact].label}: ${count(rows.length, 'change')}`, rows };
  });
  return { breaking: sections.slice(0, 1), milder: sections.slice(1) };
}

/** What an interface change is about, to stand before its name. */
export const kindOf = ({ kind, name }: InterfaceChange) => (name === undefined ? `${kind} list` : kind);

export const rulesHeading = ({ policy }: Changes) => `Changes to the rules: ${number(policy.length)}`;
export const moreText = (left: number) => `${number(left)} not shown here.`;
