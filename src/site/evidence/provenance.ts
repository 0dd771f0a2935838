import type { RunSummary, TargetReport } from '../../model/report.ts';
import type { Exit } from '../../model/run.ts';
import { code, paragraph, span, type Blocks, type Inline } from '../document/nodes.ts';
import { commitLink, minute, stamp, webLink } from '../parts/stamp.ts';
import { cell, row, table } from '../parts/table.ts';
import { subjectTitle, suiteLink } from '../parts/target.ts';
import { brief, capital } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

export const unknown = (words = 'unknown'): Inline => span('vd-unknown', words);

const timeSources = {
  clock: '',
  flag: ', as stated when it was ingested',
  files: ', going by its result files',
  ingest: ' is when its files were saved or ingested; when it ran is unknown',
};

const origins = {
  run: 'Run by Verdicts',
  ingest: 'Run elsewhere, and ingested',
  plan: 'Planned, and never reported',
};

export const originOf = (run: RunSummary | undefined): string =>
  run?.imported ? 'Self-reported, and imported' : origins[run?.origin ?? 'plan'];

function exitText({ code: status, signal, timedOut }: Exit): string {
  const end = signal ? `ended by ${brief(signal)}` : String(status ?? 'unknown');
  return timedOut ? `${end}, after it timed out` : end;
}

function duration({ startedAt, finishedAt }: RunSummary): string | undefined {
  const seconds = finishedAt && (Date.parse(finishedAt) - Date.parse(startedAt)) / 1000;
  if (!seconds || seconds < 0) return undefined;
  return seconds < 120
    ? `, for ${Number(seconds.toPrecision(2))} s`
    : `, for ${Math.round(seconds / 60)} min`;
}

function facts(context: ViewContext, target: TargetReport, run: RunSummary): [string, Inline][] {
  const { subject, freshness } = target;
  const reportedName = run.subject?.name !== subject.title && run.subject?.name;
  const commit = run.commit ? commitLink(run.imported ? {} : context, run.commit, 12) : unknown();
  return [
    [
      'Subject',
      [webLink(subject.url, subjectTitle(target)), reportedName && [' (', code(brief(reportedName)), ')']],
    ],
    ['Subject version', target.version ? brief(target.version) : unknown()],
    [
      'Version that it reported',
      run.subject?.version !== target.version && brief(run.subject?.version ?? ''),
    ],
    ['Commit', stamp(commit, run.dirty && ' with uncommitted changes')],
    [
      'Suite',
      run.suite
        ? [suiteLink(target), !run.suite.version && !run.suite.commit && [', version ', unknown()]]
        : unknown(),
    ],
    ['Protocol version', run.protocol && brief(run.protocol)],
    ['Role', run.role && brief(run.role)],
    ['Transport', run.transport && brief(run.transport)],
    ['Platform', run.platform ? brief(run.platform) : unknown()],
    ['Ran on', run.system ? stamp(brief(run.system)) : unknown()],
    ['Time', stamp(minute(run.startedAt), timeSources[run.timeSource], duration(run))],
    [
      'Origin',
      run.imported
        ? [originOf(run), ' from ', webLink(run.imported.evidenceUrl, code(brief(run.imported.from)))]
        : [originOf(run), ', in the format ', code(run.resultFormat)],
    ],
    ['Witness', run.witnessed !== undefined && (run.witnessed ? 'Yes' : 'None')],
    ['Exit status', run.exit && exitText(run.exit)],
    ['Freshness', `${capital(freshness.state)}. ${freshness.detail}`],
    ['CI job', run.ci && stamp(webLink(run.ci, brief(run.ci)))],
    ['Command', run.command ? stamp(code(brief(run.command))) : run.origin === 'ingest' && unknown()],
  ];
}

/** The facts that need more than one column. */
const widths: Record<string, string> = {
  Subject: 'vd-long',
  Suite: 'vd-long',
  Time: 'vd-long',
  Origin: 'vd-long',
  Freshness: 'vd-full',
  'CI job': 'vd-full',
  Command: 'vd-full',
};

export function provenance(context: ViewContext, target: TargetReport): Blocks {
  if (!target.run) return paragraph(`No run of ${target.title} is recorded.`);
  const rows = facts(context, target, target.run).flatMap(([name, value]) =>
    value ? row(name, [cell(value)], { class: widths[name] }) : [],
  );
  return table('facts', `Provenance of ${target.title}`, ['Run of', target.title], rows);
}
