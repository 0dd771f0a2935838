import { itemKey, type Interface, type InterfaceReport, type ItemTest } from '../../model/interface.ts';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import { verdictOf, worst, type Verdict } from '../../model/verdict.ts';

/** A run's interface, with the verdict of each result that tested an item. */
export function judgeInterface(offered: Interface, scenarios: ScenarioResult[]): InterfaceReport {
  const byId = new Map(scenarios.map((scenario) => [scenario.id, scenario]));
  function judged(test: ItemTest) {
    const scenario = byId.get(test.scenario);
    if (!scenario) return [];
    const checks = scenario.checks.filter(({ id }) => id === test.check);
    const result = test.check === undefined ? scenario : worst(checks);
    if (!result) return [];
    return {
      ...test,
      result: verdictOf(result),
      ...(!scenario.scored && { unscored: true as const }),
      ...(scenario.retry && scenario.verdict === 'passed' && { onRetry: true as const }),
    };
  }
  return {
    ...offered,
    items: offered.items.map((item) => ({ ...item, tests: (item.tests ?? []).flatMap(judged) })),
  };
}

type JudgedItem = InterfaceReport['items'][number];
export type DecidingTest = Verdict & { target: string; scenario: string; onRetry?: true };

export interface SubjectItem extends Omit<JudgedItem, 'tests'> {
  /** The worst scored test of how it is listed. */
  listing?: DecidingTest;
  /** The worst test that called or read it. Absent if none did. */
  use?: DecidingTest;
  /** The targets that list it, where another's whole list lacks it. */
  onlyOn?: string[];
}

export interface SubjectInterface extends Omit<Interface, 'items' | 'protocol'> {
  subject: TargetReport['subject'];
  targets: TargetReport[];
  protocols: string[];
  items: SubjectItem[];
}

/** One subject's interface over all its targets: descriptions from the newest run, and each item's worst verdict. */
export function subjectInterface(ofSubject: readonly TargetReport[]): SubjectInterface | undefined {
  const day = ({ run }: TargetReport) => run?.startedAt.slice(0, 10) ?? '';
  const seen = ofSubject
    .flatMap((target) => (target.interface ? { target, offered: target.interface } : []))
    .sort((a, b) =>
      `${day(b.target)} ${b.offered.protocol}`.localeCompare(`${day(a.target)} ${a.offered.protocol}`),
    );
  if (!seen[0]) return undefined;
  const listed = seen.flatMap(({ target, offered }) =>
    offered.items.map((item) => ({ target: target.id, item })),
  );
  const items = [...Map.groupBy(listed, ({ item }) => itemKey(item)).values()].flatMap(
    (all): SubjectItem[] => {
      const tests = all.flatMap(({ target, item }) =>
        item.tests.map(({ result, ...test }) => ({ ...test, ...result, target })),
      );
      // Of equal verdicts the first is shown, and a pass on retry must not hide behind a plain one.
      tests.sort((a, b) => Number(b.onRetry ?? false) - Number(a.onRetry ?? false));
      const listers = [...new Set(all.map(({ target }) => target))];
      return all.slice(0, 1).map(({ item }) => ({
        ...item,
        listing: worst(tests.filter(({ used, unscored }) => !used && !unscored)),
        use: worst(tests.filter(({ used }) => used)),
        onlyOn: seen.some(
          ({ target, offered }) => !listers.includes(target.id) && !offered.unread?.includes(item.kind),
        )
          ? listers
          : undefined,
      }));
    },
  );
  const protocols = [...new Set(seen.flatMap(({ offered }) => offered.protocol ?? []))].sort();
  return {
    ...seen[0].offered,
    subject: seen[0].target.subject,
    targets: seen.map(({ target }) => target),
    protocols,
    items,
  };
}
