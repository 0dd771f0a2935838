import { targetsById } from '../../judge/lookup.ts';
import { reasons } from '../../model/reasons.ts';
import type { Report, SubjectReport, TargetReport } from '../../model/report.ts';
import { suiteLabel } from '../../model/run.ts';
import { code, link, separator, span, styled, type Inline } from '../document/nodes.ts';
import { targetHref } from '../links.ts';
import type { ViewContext } from '../types.ts';
import { webLink } from './stamp.ts';
import { brief } from './words.ts';

export const targetLink = (context: ViewContext, { id, title }: TargetReport): Inline =>
  link(targetHref(context, id), title);

export const targetIdLink = (context: ViewContext, id: string): Inline =>
  link(targetHref(context, id), code(id));

/** A subject's title, or else its target's title without the version and platform. */
export function subjectTitle({ id, name, title, subject, selfReported }: TargetReport): string {
  if (subject.title !== name) return subject.title;
  return id === name && !selfReported ? title : title.slice(0, title.lastIndexOf(' ('));
}

/** A title with the subject's version, unless it says that already. */
export const withVersion = (title: string, version: string | undefined): string =>
  version && !title.includes(version) ? `${title} ${brief(version, 60)}` : title;

/** Such as "marked 18.4.5", or "micromark 4.0.3 (self-reported)". */
export function subjectName(report: Report, { title, version, targets }: SubjectReport): string {
  const isImported = targets.some((id) => targetsById(report).get(id)?.selfReported);
  return withVersion(title, version) + (isImported ? ' (self-reported)' : '');
}

export const targetLabel = ({ title, control }: TargetReport): string =>
  brief(title, 120) + (control ? ' (control)' : '');

export const suiteName = ({ run }: TargetReport): string => brief(suiteLabel(run?.suite));

export const suiteLink = (target: TargetReport): Inline =>
  target.run?.suite
    ? webLink(target.suiteUrl, code(suiteName(target)))
    : webLink(target.suiteUrl, 'not named');

/** A tag's tooltip, where its words are terms of Verdicts. */
const meanings: Record<string, string> = {
  stale: 'The code or its settings changed after this run, or the run is too old.',
  'freshness unknown': 'It is not known whether the code changed after this run.',
  'not witnessed':
    'Verdicts did not watch this run, so it cannot confirm that the suite reached the subject.',
  'report-only': 'These results are published, and never fail the project’s CI.',
  'warnings are advisory': 'A warning is shown, and does not fail its scenario.',
  'in the baseline': 'The maintainers know of this result, and have given a reason for it.',
  'self-reported': 'Imported from the subject’s own site, and not measured here.',
  'earlier release': 'A newer release was tested, and it alone decides this subject’s verdict.',
  flaky: 'Its result changes although the code does not.',
  label: 'A title that the project earns only while everything that it requires passes.',
  declared: 'Stated by the maintainers, and not measured.',
};

export const tag = (words: string, kind = ''): Inline => [
  separator(' · '),
  styled(span(`vd-tag${kind && ` vd-${kind}`}`, words), { title: meanings[words] }),
];

/** What a reader must know before trusting a target's figures. Its evidence page explains each. */
export function caveatTags(
  { run, freshness, policy, selfReported, supersededBy }: TargetReport,
  gate?: Report['gate'],
): Inline {
  return [
    selfReported && tag('self-reported', 'warn'),
    supersededBy && tag('earlier release'),
    run && freshness.state === 'stale' && tag('stale', 'warn'),
    run && freshness.state === 'unknown' && !selfReported && tag('freshness unknown'),
    run?.witnessed === false && tag('not witnessed', 'warn'),
    // Where it is true of every target, the page says so once.
    policy.reportOnly && gate?.state !== 'none' && tag('report-only'),
    policy.warnings === 'advisory' && tag('warnings are advisory'),
  ];
}

/** One sentence for each of a target's gate settings that is not the default. */
export function policySentences({ policy, control }: TargetReport): Inline[] {
  const allowed = policy.allowBlocked.map((reason) => `“${reasons[reason].label}”`);
  const isGated = !policy.reportOnly && !control;
  return [
    policy.reportOnly && 'It is report-only: its results are published, and never fail the project’s CI.',
    isGated &&
      allowed.length > 0 && [
        'The gate allows results that are blocked as ',
        allowed.join(', ').replace(/, (?=“[^“]*$)/, ' or '),
        '. They still read “blocked”.',
      ],
    policy.warnings === 'advisory' &&
      'Warnings are advisory: each still reads “failed”, and does not count toward its scenario.',
    isGated && policy.gateUnscored && 'Unscored scenarios count for the gate too.',
  ].filter(Boolean);
}
