import { areaIn } from '../../judge/lookup.ts';
import { suiteDisagreed } from '../../judge/suite-tally.ts';
import { reasons } from '../../model/reasons.ts';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import {
  aside,
  box,
  code,
  footnote,
  heading,
  joined,
  paragraph,
  phrasing,
  section,
  sentence,
  separator,
  span,
  styled,
} from '../document/nodes.ts';
import type { Blocks, Line } from '../document/nodes.ts';
import { scenarioAnchor } from '../links.ts';
import { claimsOn } from '../lookup.ts';
import type { Pages } from '../parts/paging.ts';
import { sinceLine, specLink } from '../parts/since.ts';
import { filterData, mark } from '../parts/verdict.ts';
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

/** The prefix, such as `cart > `, by which all ids in an area repeat its name. Rows leave it to the heading. */
function sharedPrefix(area: string, scenarios: ScenarioResult[]): string {
  const between = /^(?: [^\w\s]+ |::|#)/.exec(scenarios[0]?.id.slice(area.length) ?? '')?.[0];
  const prefix = area && between ? area + between : '';
  return scenarios.every(({ id }) => id.startsWith(prefix) && id !== prefix) ? prefix : '';
}

function plainLine(
  context: ViewContext,
  target: TargetReport,
  scenario: ScenarioResult,
  prefix: string,
): Line {
  const { id, url, evidence } = scenario;
  const file = evidence?.at(-1);
  const title = ownTitle(scenario);
  const remark = file
    ? joined([title, download(context, target, file, file.split('/').at(-1))], ' · ')
    : title;
  const since = target.earlierReleases && sinceLine(scenario.since);
  const claim = claimsOn(context.report, target, id);
  const said = suiteDisagreed(scenario);
  return {
    id: scenarioAnchor(context, id),
    text: brief(id.slice(prefix.length)),
    more: url || remark || since ? phrasing([specLink(url), aside(remark), since]) : undefined,
    attributes: (claim ?? said) && filterData({ claim, tag: said && `suite-said-${said}` }),
  };
}

function areaList(
  context: ViewContext,
  target: TargetReport,
  area: string,
  scenarios: ScenarioResult[],
): Blocks {
  const prefix = sharedPrefix(area, scenarios);
  const lines = scenarios.map((scenario) => plainLine(context, target, scenario, prefix));
  return styled(
    { type: 'lines', lead: `${scenarios[0]?.verdict}: ${prefix}`, lines },
    { ...filterData({ area }), 'data-prefix': prefix || undefined },
  );
}

function plainPasses(context: ViewContext, target: TargetReport, scenarios: ScenarioResult[]): Blocks {
  const [first] = scenarios;
  if (!first) return undefined;
  const words = [...new Set(scenarios.map(({ checks }) => checks[0]?.raw ?? ''))];
  const areas = [...Map.groupBy(scenarios, ({ group }) => group ?? '')];
  const lists = areas.map(([area, members]) => [
    (area || areas.length > 1) &&
      heading(3, brief(area) || 'Other', specLink(areaIn(target, area, first.scored)?.url)),
    areaList(context, target, area, members),
  ]);
  return [
    footnote(
      'The suite’s status for the rows below: ',
      allOf(words, (raw) => code(brief(raw))),
      '.',
    ),
    box({ class: 'vd-rows', 'data-rows': first.verdict, ...filterData({ check: first.verdict }) }, lists),
  ];
}

/** The scenarios of one section that are on a page. `size` is how many the section has in all. */
function resultSection(
  context: ViewContext,
  target: TargetReport,
  scenarios: ScenarioResult[],
  size: number,
): Blocks {
  const [first] = scenarios;
  if (!first) return undefined;
  const { plain = [], detailed = [] } = Object.groupBy(scenarios, (each) =>
    isPlainPass(context, target, each) ? 'plain' : 'detailed',
  );
  const content = section(
    sectionHead(target, first, size),
    detailed.map((scenario) => scenarioDetails(context, target, scenario)),
    plainPasses(context, target, plain),
  );
  const reason = first.verdict === 'blocked' ? first.reason.code : undefined;
  return styled(content, filterData({ scored: String(first.scored), reason }));
}

/** A target's scenarios, failures first. */
export function resultPages(context: ViewContext, target: TargetReport): Pages {
  if (target.scenarios.length === 0) return [() => paragraph('No result is recorded.')];
  const { sections, pages } = layoutOf(context, target);
  return pages.map(
    (page) => () =>
      [...Map.groupBy(page, sectionRank)].map(([rank, members]) =>
        resultSection(context, target, members, sections.get(rank)?.length ?? 0),
      ),
  );
}
