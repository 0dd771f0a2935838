import type { TableRow } from 'mdast';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import { aside, box, code, heading, joined, paragraph, type Blocks, type Inline } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { unknown } from '../evidence/provenance.ts';
import { ownTitle } from '../evidence/scenario.ts';
import { changeMark } from '../parts/changed.ts';
import { pageLink } from '../parts/page-link.ts';
import { fitting, footnote, leftOut } from '../parts/paging.ts';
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
    run.ci && aside(stamp(webLink(run.ci, 'CI job'))),
  ];
}

function peerRow(context: ViewContext, target: TargetReport, scenario: ScenarioResult): TableRow {
  const { id, peer, note } = scenario;
  const result = [
    verdictBlock(scenario, scenarioHref(context, target.id, id)),
    changeMark(context, { target: target.id, scenario: id }),
    note && aside(`Note: ${brief(note, 300)}`),
  ];
  return row(
    peer
      ? [brief(peer.name), aside(`version ${brief(peer.version ?? 'unknown', 60)}`)]
      : unknown('not named'),
    [
      cell([ownTitle(scenario) ?? brief(id), ownTitle(scenario) && aside(code(brief(id)))]),
      cell(whereItRan(target)),
      cell(result, { class: `vd-${scenario.verdict}` }),
    ],
    filterable([scenario]),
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
export function interop(context: ViewContext, targets: readonly TargetReport[]): Blocks {
  const all = targets.flatMap((target) => target.scenarios.map((scenario) => ({ target, scenario })));
  if (all.length === 0) return paragraph('No check against a foreign program is recorded.');
  const { shown, left } = fitting(all, ({ target, scenario }) => peerRow(context, target, scenario), 120_000);
  const areas = Map.groupBy(shown, (_, index) => all[index]?.scenario.group ?? '');
  const sections = [...areas].map(([area, rows]) => {
    const peers = table(
      'interop',
      area || 'Peers',
      ['Peer', 'What is checked', 'Where it runs', 'Result'],
      rows,
    );
    return box(
      { class: 'vd-section' },
      [areas.size > 1 && heading(2, brief(area) || 'Other'), peers],
      'section',
    );
  });
  return [
    targets.slice(0, 20).map((target) => appliesTo(context, target)),
    sections,
    leftOut(left, 'check', pageLink(context, 'index')),
  ];
}
