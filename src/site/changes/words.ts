import {
  changeKindNames,
  changeKinds,
  changeUnits,
  isClaimCell,
  type Changes,
  type PolicyChange,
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

export const causesText = ({ causes }: Changes['gate']): string =>
  causes.map(({ cause, count: size }) => `${gateCauses[cause].title}: ${number(size)}.`).join(' ');

export function gateText({ gate }: Changes): string {
  return gate.state === 'none'
    ? 'No result is gated.'
    : `The gate is ${gate.state}. ${causesText(gate)}`.trim();
}

export function stalenessText({ before, after }: Changes['staleness'][number]): string {
  if (!after) return 'was stale in the base, where its last results are used';
  return `is stale${before ? ' here and in the base' : ''}: the comparison uses a run that no longer describes it`;
}

/** How each kind of row is shown. */
interface RowViews<Row> {
  result(change: ResultChange): Row;
  interface(change: InterfaceChange): Row;
  policy(change: PolicyChange): Row;
  notCompared(target: Changes['notCompared'][number]): Row;
  staleness(target: Changes['staleness'][number]): Row;
}

/** The sections that list what changed, worst first. A row is rendered when it is called. */
export function sectionsOf<Row>(changes: Changes, views: RowViews<Row>) {
  const section = <Item>(title: string, items: Item[], view: (item: Item) => Row) => ({
    title,
    rows: items.map((item) => () => view(item)),
  });
  const [regressed, vanished, ...otherResults] = changeKindNames.map((kind) => {
    const units = changes.counts[kind];
    const rows = changes.results.filter((change) => change.kind === kind && !isClaimCell(change));
    return units && section(`${capital(changeKinds[kind].label)}: ${unitsText(units)}`, rows, views.result);
  });
  const [breaking, ...otherImpacts] = impactNames.map((impact) => {
    const rows = changes.interface.filter((change) => change.impact === impact);
    return section(
      `Interface, ${impacts[impact].label}: ${count(rows.length, 'change')}`,
      rows,
      views.interface,
    );
  });
  return [
    breaking,
    regressed,
    vanished,
    section('Not compared', changes.notCompared, views.notCompared),
    ...otherImpacts,
    section(`Changes to the rules: ${number(changes.policy.length)}`, changes.policy, views.policy),
    ...otherResults,
    section('Staleness', changes.staleness, views.staleness),
  ].flatMap((each) => (each?.rows.length ? each : []));
}

/** What an interface change is about, to stand before its name. */
export const kindOf = ({ kind, name }: InterfaceChange) => (name === undefined ? `${kind} list` : kind);

export const moreText = (left: number) => `${number(left)} not shown here.`;
