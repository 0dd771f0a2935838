import type { TableCell } from 'mdast';
import { verdictOfAbsent } from '../../judge/compare.ts';
import { scenariosById } from '../../judge/lookup.ts';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import { suiteRevision } from '../../model/run.ts';
import type { Tally, Verdict } from '../../model/verdict.ts';
import { aside, joined, link, scriptLink, span, type Inline } from '../document/nodes.ts';
import { targetHref } from '../links.ts';
import { flakyScenarios } from '../lookup.ts';
import { changeMark } from '../parts/changed.ts';
import { ownText } from '../parts/own-text.ts';
import { sinceLine } from '../parts/since.ts';
import { asOf, day, stamp, timeOf } from '../parts/stamp.ts';
import { cell } from '../parts/table.ts';
import { bar, share } from '../parts/tally.ts';
import { caveatTags, subjectTitle, tag, withVersion } from '../parts/target.ts';
import { reasonLabel, reasonText, verdictBlock, verdictWords } from '../parts/verdict.ts';
import { brief, number, total } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import type { Family } from './families.ts';

export const noVerdict = (words: Inline): Inline => span('vd-none', words);

const absent = { version: 'not in this version', list: 'not in this target’s list', open: 'not in this run' };

/** The row of a scenario, in the table of scored ones or in that of unscored ones. It is one column's result. */
export type Row = ScenarioResult;

const resultIn = ({ targets }: Family, target: TargetReport, row: Row) =>
  targets.length === 1 ? row : scenariosById(target).get(row.id);

/** What a row's cell says for a target. Undefined where the row is no part of that column. */
export function verdictInRow(family: Family, target: TargetReport, row: Row): Verdict | undefined {
  const scenario = resultIn(family, target, row);
  if (!scenario) return verdictOfAbsent(target);
  return scenario.scored === row.scored ? scenario : undefined;
}

export function scenarioCell(
  context: ViewContext,
  family: Family,
  target: TargetReport,
  row: Row,
  href: string,
): TableCell {
  const scenario = resultIn(family, target, row);
  const was = changeMark(context, { target: target.id, scenario: row.id });
  const showReason = family.targets.length <= 3 ? reasonText : reasonLabel;
  if (!scenario) {
    const block = verdictOfAbsent(target);
    if (!block) return cell([noVerdict(absent[target.scenarioSet ?? 'open']), was]);
    return cell([verdictBlock(block, href, showReason), was], { class: 'vd-blocked' });
  }
  if (scenario.scored !== row.scored)
    return cell(noVerdict(link(href, scenario.scored ? 'scored here' : 'not scored here')));
  const content = [
    verdictBlock(scenario, href, showReason),
    // With one release tested, it would only repeat the column's head.
    target.earlierReleases && sinceLine(scenario.since),
    was,
    scenario.inBaseline && scenario.verdict !== 'passed' && tag('in the baseline'),
    flakyScenarios(context, target).has(scenario.id) && tag('flaky', 'warn'),
    scenario.note && aside(['Note: ', ownText(scenario.note)]),
  ];
  return cell(content, { class: `vd-${scenario.verdict}` });
}

/** Whether `scenarioCell` says "passed" and no more, as most cells of a large table do. */
export function isPlainPass(context: ViewContext, family: Family, target: TargetReport, row: Row): boolean {
  const scenario = resultIn(family, target, row);
  if (scenario?.verdict !== 'passed' || scenario.scored !== row.scored) return false;
  const hasMore = scenario.retry ?? scenario.note ?? (target.earlierReleases && scenario.since);
  return (
    !hasMore &&
    !flakyScenarios(context, target).has(row.id) &&
    !changeMark(context, { target: target.id, scenario: row.id })
  );
}

export function rollUpCell(counts: Tally | undefined, href: string): TableCell {
  if (!counts || total(counts) === 0) return cell(noVerdict('none'));
  const figures = verdictWords.map(
    (word) => counts[word] > 0 && span('vd-figure', `${number(counts[word])} ${word}`),
  );
  return cell([share(counts), bar(counts), scriptLink(href, undefined, joined(figures, ', '))]);
}

const nameOf = ({ version }: TargetReport, title: string) => withVersion(title, version);

const settingOf = ({ protocol, platform }: TargetReport) => [protocol, platform].filter(Boolean).join(', ');

/** The subject and its version, and the setting: by the subject's title where that tells the columns apart. */
export function columnName(
  target: TargetReport,
  all: readonly TargetReport[],
): [name: string, setting: string] {
  const name = nameOf(target, subjectTitle(target));
  const setting = settingOf(target);
  const twins = all.filter(
    (each) => settingOf(each) === setting && nameOf(each, subjectTitle(each)) === name,
  );
  if (twins.length < 2) return [name, setting];
  const areTitled = new Set(twins.map(({ title }) => title)).size === twins.length;
  return [nameOf(target, areTitled ? target.title : target.id), ''];
}

/** Where the compared runs used different versions of the suite, this one's. */
export function suiteVersionTag({ run }: TargetReport, family: Omit<Family, 'title'>): Inline {
  const version = suiteRevision(run?.suite) ?? 'version unknown';
  return family.suiteVersionsDiffer && run && tag(`suite ${brief(version, 60)}`, 'warn');
}

export function columnHead(
  context: ViewContext,
  target: TargetReport,
  family: Omit<Family, 'title'>,
): Inline {
  const [name, setting] = columnName(target, family.targets);
  // A release says what was tested, in fewer words than a commit.
  const when =
    (target.release ?? (target.selfReported && target.version)) && target.run
      ? ['as of ', stamp(timeOf(target.run, day))]
      : asOf(context, [target]);
  return [
    link(targetHref(context, target.id), name),
    aside(setting),
    span('vd-as-of', aside(when || 'no run recorded')),
    suiteVersionTag(target, family),
    caveatTags(target, context.report.gate),
  ];
}
