import { escape } from 'html-escaper';
import { reasonCodes, type ReasonCode } from '../../model/reasons.ts';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import type { VerdictWord } from '../../model/verdict.ts';
import { phrasing, type Block, type Inline } from '../document/nodes.ts';
import { anchor, anchorLength, evidenceName, generatedHref, targetHref } from '../links.ts';
import { flakyScenarios, targetsById } from '../lookup.ts';
import { memo } from '../memo.ts';
import { pageBytes, paginate, weigh } from '../parts/paging.ts';
import type { ViewContext } from '../types.ts';
import { download } from './downloads.ts';
import { isCleanPass, isPlainPass, rowName, rowRemark, scenarioDetails } from './scenario.ts';
import { isCrowded, sizeOf } from './size.ts';

/** Bytes of one target's scenarios that are shown with their checks. The rest get a line each. */
const detailRoom = 1_500_000;
/** The first page also holds the provenance, the suite's tally and a link to every page, which grow with the list. */
const firstPageRoom = ({ scenarios }: TargetReport) => pageBytes - Math.min(70_000, 200 * scenarios.length);

export interface Section {
  scored: boolean;
  verdict: VerdictWord;
  code?: ReasonCode;
  scenarios: ScenarioResult[];
}

export type Entry = { section: Section; scenario: ScenarioResult; bytes: number } & (
  { details: Block } | { details?: undefined; name: string; remark: Inline }
);

function rank(scenario: ScenarioResult): number {
  const blocked = scenario.verdict === 'blocked' ? 1 + reasonCodes.indexOf(scenario.reason.code) : 0;
  return (scenario.scored ? 0 : 100) + (scenario.verdict === 'passed' ? 99 : blocked);
}

/** Scored before unscored; in each, failed, then blocked by reason, then passed. */
function sectionsOf({ scenarios }: TargetReport): Section[] {
  return [...Map.groupBy(scenarios, rank)]
    .sort(([a], [b]) => a - b)
    .flatMap(([, members]) => {
      const [first] = members;
      const code = first?.verdict === 'blocked' ? first.reason.code : undefined;
      return first ? { scored: first.scored, verdict: first.verdict, code, scenarios: members } : [];
    });
}

const textBytes = (text: string) => Buffer.byteLength(escape(text));

function entriesOf(context: ViewContext, target: TargetReport): Entry[] {
  const { messageLength } = sizeOf(target);
  const flaky = flakyScenarios(context, target);
  const isBrief = (scenario: ScenarioResult) =>
    isPlainPass(scenario) || (isCrowded(context.report) && isCleanPass(scenario));
  const entries: Entry[] = [];
  let room = detailRoom;
  for (const section of sectionsOf(target)) {
    const rows: ScenarioResult[] = [];
    for (const scenario of section.scenarios) {
      if (room <= 0 || (isBrief(scenario) && !flaky.has(scenario.id))) rows.push(scenario);
      else {
        const details = scenarioDetails(context, target, scenario);
        const bytes = weigh(details);
        room -= bytes;
        entries.push({ section, scenario, details, bytes });
      }
    }
    for (const [group, members] of Map.groupBy(rows, (scenario) => scenario.group ?? '')) {
      let headingBytes = 50 + textBytes(group.slice(0, 300));
      for (const scenario of members) {
        const name = rowName(scenario);
        const words = rowRemark(scenario, messageLength);
        const file = scenario.evidence?.at(-1);
        const remark = file
          ? [words && `${words} · `, download(context, target, file, file.split('/').at(-1))]
          : words;
        const remarkBytes = file ? weigh(phrasing(remark)) : textBytes(words);
        const anchorBytes = anchorLength(scenario.id);
        const bytes = headingBytes + 16 + anchorBytes + textBytes(name) + (remark ? 16 + remarkBytes : 0);
        entries.push({ section, scenario, name, remark, bytes });
        headingBytes = 0;
      }
    }
  }
  return entries;
}

const layouts = memo((context: ViewContext) =>
  memo((target: TargetReport) =>
    paginate(entriesOf(context, target), ({ bytes }) => bytes, firstPageRoom(target)),
  ),
);

/** A target's scenarios, each once, split over pages. */
export const resultPages = (context: ViewContext, target: TargetReport): Entry[][] =>
  layouts(context)(target);

/** Finds a scenario's page. Most links lead to failures, which come first, so pages are indexed as needed. */
const pageFinder = memo((pages: Entry[][]) => {
  const numbers = new Map<string, number>();
  let indexed = 0;
  return (id: string) => {
    while (!numbers.has(id) && indexed < pages.length) {
      for (const { scenario } of pages[indexed++] ?? []) numbers.set(scenario.id, indexed);
    }
    return numbers.get(id);
  };
});

/** A scenario's evidence, or its target's page if the current run has no such scenario. */
export function scenarioHref(context: ViewContext, targetId: string, scenarioId: string | undefined): string {
  const target = targetsById(context.report).get(targetId);
  const page = target && scenarioId !== undefined && pageFinder(resultPages(context, target))(scenarioId);
  if (!page) return targetHref(context, targetId);
  return `${generatedHref(context, evidenceName(targetId), page)}#${anchor('s', scenarioId)}`;
}
