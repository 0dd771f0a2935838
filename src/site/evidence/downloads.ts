import type { TargetReport } from '../../model/report.ts';
import { memo } from '../../util/memo.ts';
import { safeName } from '../../util/names.ts';
import { code, footnote, link, paragraph, type Blocks, type Inline } from '../document/nodes.ts';
import { fileHref } from '../links.ts';
import { stamp } from '../parts/stamp.ts';
import { plainRow, table } from '../parts/table.ts';
import type { ViewContext } from '../types.ts';

export const runFile = 'run.json';

/** Anything but JSON is published as text, so that no browser runs what a result file holds. */
export function downloadPath({ id }: TargetReport, path: string): string {
  return `runs/${safeName(id)}/${path}${/\.(?:json|txt)$/.test(path) ? '' : '.txt'}`;
}

const digests = memo(
  ({ run }: TargetReport) => new Map(run?.evidence.map((file) => [file.path, file.sha256])),
);

const scenarioPaths = memo(
  ({ scenarios }: TargetReport) => new Set(scenarios.flatMap(({ evidence }) => evidence ?? [])),
);

export const download = (context: ViewContext, target: TargetReport, path: string, words = path): Inline =>
  link(fileHref(context, downloadPath(target, path)), code(words));

/** A scenario's own stored files, each with its digest. */
export function scenarioFiles(context: ViewContext, target: TargetReport, paths: string[] = []): Blocks {
  return paths.map((path) => {
    const digest = digests(target).get(path);
    return (
      digest && footnote('Stored as ', download(context, target, path), ', SHA-256 ', stamp(code(digest)))
    );
  });
}

/** The run's files, except those that are listed with their scenario. */
export function runFiles(context: ViewContext, target: TargetReport): Blocks {
  const { run } = target;
  if (!run) return undefined;
  const listed = scenarioPaths(target);
  const rows = run.evidence
    .filter(({ path }) => !listed.has(path))
    .map(({ path, sha256 }) => plainRow(download(context, target, path), stamp(code(sha256))));
  const record = download(context, target, runFile);
  return [
    paragraph(
      [
        'The run is stored as ',
        stamp(code(run.id)),
        '. Its record, ',
        record,
        ', holds the digest of each file.',
      ],
      listed.size > 0 && ' A scenario’s own files are listed with it.',
    ),
    table('files', `Files of ${target.title}`, ['File', 'SHA-256'], rows),
  ];
}
