import type { ListItem } from 'mdast';
import { reasons } from '../../model/reasons.ts';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import {
  aside,
  box,
  code,
  footnote,
  heading,
  item,
  joined,
  list,
  paragraph,
  section,
  sentence,
  separator,
  span,
  styled,
} from '../document/nodes.ts';
import type { Blocks } from '../document/nodes.ts';
import { anchor } from '../links.ts';
import type { Pages } from '../parts/paging.ts';
import { mark } from '../parts/verdict.ts';
import { allOf, brief, capital, count } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { download } from './downloads.ts';
import { isPlainPass, layoutOf, sectionRank } from './layout.ts';
import { ownTitle, scenarioDetails } from './scenario.ts';

function sectionHead({ policy }: TargetReport, first: ScenarioResult, size: number): Blocks {
  const { scored, verdict } = first;
  const reason = first.verdict === 'blocked' && first.reason.code;
  const title = [!scored && 'Not scored: ', mark(verdict, scored ? capital(verdict) : verdict)];
  return [
    heading(
      2,
      title,
      reason && `, ${reasons[reason].label}`,
      separator(' · '),
      span('vd-unit', count(size, 'scenario')),
    ),
    reason &&
      paragraph(
        reasons[reason].explanation,
        ' ',
        policy.allowBlocked.includes(reason)
          ? 'This target’s gate allows it.'
          : sentence(reasons[reason].remedy),
      ),
  ];
}

/** A scenario's name under its area's heading, which it need not repeat. */
function rowName({ id, group }: ScenarioResult): string {
  const rest =
    group && id.startsWith(group) ? /^(?: [^\w\s]+ |::|#)(.+)/s.exec(id.slice(group.length))?.[1] : undefined;
  return brief(rest ?? id);
}

function plainPass(context: ViewContext, target: TargetReport, scenario: ScenarioResult): ListItem {
  const file = scenario.evidence?.at(-1);
  const title = ownTitle(scenario);
  const remark = file
    ? joined([title, download(context, target, file, file.split('/').at(-1))], ' · ')
    : title;
  // In HTML the list's heading and icon give the verdict. Markdown is often read a line at a time.
  const line = paragraph(separator(`${scenario.verdict}: `), rowName(scenario), remark && aside(remark));
  return styled(item(line), { id: anchor('s', scenario.id) });
}

function plainPasses(context: ViewContext, target: TargetReport, scenarios: ScenarioResult[]): Blocks {
  const [first] = scenarios;
  if (!first) return undefined;
  const words = [...new Set(scenarios.map(({ checks }) => checks[0]?.raw ?? ''))];
  const areas = [...Map.groupBy(scenarios, ({ group }) => group ?? '')];
  const lists = areas.map(([area, members]) => [
    (area || areas.length > 1) && heading(3, brief(area) || 'Other'),
    list(members.map((scenario) => plainPass(context, target, scenario))),
  ]);
  return [
    footnote(
      'The suite’s status for the rows below: ',
      allOf(words, (raw) => code(brief(raw))),
      '.',
    ),
    box({ class: 'vd-rows', 'data-rows': first.verdict }, lists),
  ];
}

/** A target's scenarios, failures first. */
export function resultPages(context: ViewContext, target: TargetReport): Pages {
  if (target.scenarios.length === 0) return [() => paragraph('No result is recorded.')];
  const { sections, pages } = layoutOf(context, target);
  const isPlain = (scenario: ScenarioResult) => isPlainPass(context, target, scenario);
  return pages.map(
    (page) => () =>
      [...Map.groupBy(page, sectionRank)].map(([rank, members]) =>
        section(
          members[0] && sectionHead(target, members[0], sections.get(rank)?.length ?? 0),
          members.map((scenario) => !isPlain(scenario) && scenarioDetails(context, target, scenario)),
          plainPasses(context, target, members.filter(isPlain)),
        ),
      ),
  );
}
