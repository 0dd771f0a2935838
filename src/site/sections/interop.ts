import type { TableRow } from 'mdast';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import { aside, code, footnote, heading, joined, paragraph, section } from '../document/nodes.ts';
import type { Blocks, Inline } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { unknown } from '../evidence/provenance.ts';
import { ownTitle } from '../evidence/scenario.ts';
import { publishedTargets } from '../lookup.ts';
import { changeMark } from '../parts/changed.ts';
import { pagesOf, type Pages } from '../parts/paging.ts';
import { asOf, stamp, webLink } from '../parts/stamp.ts';
import { cell, row, table } from '../parts/table.ts';
import { caveatTags, subjectTitle, targetLink } from '../parts/target.ts';
import { filterable, verdictBlock } from '../parts/verdict.ts';
import { brief } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

export const hasPeers = ({ format, scenarios }: TargetReport): boolean =>
  format === 'exit-code' && scenarios.some(({ peer }) => peer);

function whereItRan({ run, platform }: TargetReport): Inline {
  if (!run) return unknown('not run');
  return [
    brief(run.platform ?? platform ?? '') || unknown(),
    run.system && aside(stamp(`ran on ${brief(run.system)}`)),
    run.ci && aside(stamp(webLink(run.ci, 'CI job'))),
  ];
}

function peerRow(context: ViewContext, target: TargetReport, scenario: ScenarioResult): TableRow {
  const { id, peer, note } = scenario;
  const result = [
    verdictBlock(scenario, scenarioHref(context, target.id, id)),
    changeMark(context, { target: target.id, scenario: id }),
    note && aside(`Note: ${brief(note)}`),
  ];
  return row(
    peer ? [brief(peer.name), aside(`version ${brief(peer.version ?? 'unknown')}`)] : unknown('not named'),
    [
      cell([ownTitle(scenario) ?? brief(id), ownTitle(scenario) && aside(code(brief(id)))]),
      cell(whereItRan(target)),
      cell(result, { class: `vd-${scenario.verdict}` }),
    ],
    { ...filterable([scenario]), 'data-text': `${target.title} ${target.subject.title}` },
  );
}

function appliesTo(context: ViewContext, target: TargetReport): Blocks {
  const version = target.run?.subject?.version;
  const subject = `${subjectTitle(target)}${version ? ` ${brief(version)}` : ', version unknown'}`;
  return footnote(
    `Applies to ${subject}: `,
    joined([targetLink(context, target), asOf(context, [target])], ', '),
    caveatTags(target),
  );
}

/** What each foreign program checked, by area. */
export function interopPages(context: ViewContext, chosen?: TargetReport[]): Pages {
  const targets = chosen ?? publishedTargets(context.report).filter(hasPeers);
  const all = targets.flatMap((target) => target.scenarios.map((scenario) => ({ target, scenario })));
  if (all.length === 0) return [() => paragraph('No check against a foreign program is recorded.')];
  return pagesOf(all, (page) => {
    const areas = Map.groupBy(page, ({ scenario }) => scenario.group ?? '');
    const sections = [...areas].map(([area, members]) => {
      const rows = members.map(({ target, scenario }) => peerRow(context, target, scenario));
      return section(
        areas.size > 1 && heading(2, brief(area) || 'Other'),
        table('interop', area || 'Peers', ['Peer', 'What is checked', 'Where it runs', 'Result'], rows),
      );
    });
    return [targets.map((target) => appliesTo(context, target)), sections];
  });
}
