import type { InteropEntry, InteropRow } from '../model/interop.ts';
import type { ScenarioResult } from '../model/report.ts';
import { blocked, severity, tally, verdictOf, worst, type Reason, type Verdict } from '../model/verdict.ts';
import { fits } from '../util/pattern.ts';

function rowOf(members: ScenarioResult[], entry: Partial<InteropEntry>, missing: Verdict[] = []): InteropRow {
  const [first] = members;
  const { title = first?.title, group = first?.group, peer = first?.peer, where, appliesTo } = entry;
  return {
    ...{ peer, title, group, where, appliesTo },
    ...verdictOf(worst<Verdict>([...members, ...missing]) ?? blocked('not-run', 'No result is tied to it.')),
    scenarios: members.toSorted((a, b) => severity(b) - severity(a)).map(({ id }) => id),
    counts: tally(members),
  };
}

/**
 * The rows of the interoperability page. Sets `peer` on the scenarios that an entry names. If the run lacks them, the
 * entry still gets a row, blocked for the reason `absent`.
 */
export function judgeInterop(
  entries: InteropEntry[],
  scenarios: ScenarioResult[],
  { absent, isIncomplete }: { absent: Reason; isIncomplete: boolean },
): InteropRow[] | undefined {
  // If any scenario has a peer of its own, every scenario of the run gets a row.
  const unnamed = new Set(scenarios.some(({ peer }) => peer) ? scenarios : []);
  const rows = entries.flatMap((entry) => {
    const matches = entry.scenarios.map((pattern) => ({
      pattern,
      found: scenarios.filter(({ id }) => fits(pattern, id)),
    }));
    const members = [...new Set(matches.flatMap(({ found }) => found))];
    for (const member of members) {
      unnamed.delete(member);
      if (entry.peer) member.peer ??= entry.peer;
    }
    const gap: Verdict = { verdict: 'blocked', reason: absent };
    const lacking = matches.filter(
      ({ pattern, found }) => found.length === 0 || (isIncomplete && pattern.includes('*')),
    );
    if (entry.title)
      return rowOf(
        members,
        entry,
        lacking.map(() => gap),
      );
    return [
      ...members.map((member) => rowOf([member], entry)),
      ...lacking.map(({ pattern }) => rowOf([], { ...entry, title: pattern }, [gap])),
    ];
  });
  const all = rows.concat([...unnamed].map((scenario) => rowOf([scenario], {})));
  return all.length > 0 ? all : undefined;
}
