import { createRequire } from 'node:module';
import type { Parser, Plan, Result } from 'tap-parser';
import { printable } from '../../util/printable.ts';
import { InputError } from '../../util/problem.ts';
import { maxChecks, refuseTooMany } from '../reading/collector.ts';
import { maxDepth } from '../reading/files.ts';

/** A TAP stream, or a subtest within one. */
export interface TapStream {
  name: string;
  /** `comments` are those that follow a failure. */
  points: { result: Result; subtest?: TapStream; comments?: string[] }[];
  plan?: Plan;
  /** A subtest that no test point has closed. */
  unclosed?: TapStream;
  bailOut?: string;
  /** The first test point that stands where TAP allows none. */
  misplaced?: string;
}

const maxLineLength = 10_000;
const testPoint = /^ *(?:not )?ok(?: |$)/;

// Parsing YAML is most of the work, and node:test writes a block like this for each pass.
const timingOnly = /^ {2,400}---\n {2,400}duration_ms: [\d.]+\n(?: {2,400}type: 'test'\n)? {2,400}\.\.\.\n/gm;

function follow(parser: Parser): TapStream {
  const stream: TapStream = { name: parser.name, points: [] };
  parser.on('child', (child: Parser) => (stream.unclosed = follow(child)));
  parser.on('assert', (result: Result) => {
    stream.points.push({ result, subtest: stream.unclosed });
    stream.unclosed = undefined;
  });
  parser.on('comment', (line: string) => {
    const last = stream.points.at(-1);
    if (last?.result.ok === false && !line.startsWith('# Subtest'))
      (last.comments ??= []).push(line.replace(/^# ?/, ''));
  });
  parser.on('plan', (plan: Plan) => (stream.plan = parser.syntheticPlan ? undefined : plan));
  parser.on('bailout', (reason: string) => (stream.bailOut = reason.trim()));
  parser.on('extra', (line: string) => {
    if (/^(?:ok|\s*not ok)\s/.test(line)) stream.misplaced ??= line.trim();
  });
  return stream;
}

function parseStream(text: string): TapStream {
  // Loaded only here, because loading it stops the `yaml` package from parsing dates, which would break Astro's front
  // matter.
  const tap = createRequire(import.meta.url)('tap-parser') as typeof import('tap-parser');
  const parser = new tap.Parser();
  const stream = follow(parser);
  let isInYaml = false;
  for (const [whole] of text.replace(timingOnly, '').matchAll(/[^\n]*\n|[^\n]+/g)) {
    // The parser stalls at a Unicode line separator, and slows on a long line. A directive is at the end.
    const written = whole.replace(/[\u2028\u2029]/g, ' ');
    let line = written.trimEnd();
    if (/^ +(?:---|\.\.\.)$/.test(line)) isInYaml = line.endsWith('-');
    // In a YAML block, spaces at the end of a line may be part of an expected value.
    else if (isInYaml && line.startsWith(' ')) line = written.replace('\n', '');
    if (line.length > maxLineLength)
      line = `${line.slice(0, maxLineLength / 2)} ${line.slice(-maxLineLength / 2)}`;
    if (line.length - line.trimStart().length <= 4 * maxDepth) parser.write(`${line}\n`);
    else if (testPoint.test(line)) {
      throw new InputError({ message: `subtests are nested more than ${maxDepth} levels deep` });
    }
  }
  parser.end();
  return stream;
}

/** The parser's YAML warnings, which cannot be turned off, would print a report's text unredacted. */
function quietly<Result>(work: () => Result): Result {
  const { emitWarning } = process;
  process.emitWarning = () => undefined;
  try {
    return work();
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** `prove -v` prints each file's stream between a heading and a verdict of its own, which may be a bare "ok". */
function withoutHarness(text: string): string {
  const hasSummary = /^Files=\d+, Tests=\d+,/m.test(text);
  if (!hasSummary && !/^(?:\[[\d:]+\] )?\S+\.t \.{2,} ?$/m.test(text)) return text;
  return (hasSummary ? text : `${text}\nBail out! The output of prove ends before its summary\n`)
    .replace(/^ok(?: +[\d.]+ m?s\b.*)?\n(?=(?:.+ \.{2,}(?: .*)?|All tests successful\.|\[[\d:]+\]|)$)/gm, '')
    .replace(/^Dubious, (.*)\nAll \d+ subtests passed/gm, 'Bail out! $1')
    .replace(
      /^(?!#|\s|(?:not )?ok\b).+\.\w+ \.{2,} ?(?:skipped: (.*))?$(?:\nTAP version \d+)?/gm,
      (_, skip?: string) => (skip === undefined ? 'TAP version 13' : `TAP version 13\n1..0 # SKIP ${skip}`),
    );
}

/** The streams in a text: one, or several that were joined. Text with nothing of TAP in it gives none. */
export function parseTap(text: string): TapStream[] {
  refuseTooMany(
    text
      .matchAll(/^ *(?:not )?ok\b/gm)
      .take(maxChecks + 1)
      .reduce((count) => count + 1, 0),
  );
  // A version line starts a new stream, except directly after a plan on the first line.
  return withoutHarness(printable(text))
    .split(/^(?=TAP version \d+ *$)(?<!(?<![^])1\.\.[1-9]\d*\n)/m)
    .map((part) => ({ part, stream: quietly(() => parseStream(part)) }))
    .filter(({ part, stream: { points, plan, unclosed, bailOut } }) =>
      Boolean(points.length > 0 || plan || unclosed || bailOut !== undefined || /^TAP version \d/.test(part)),
    )
    .map(({ stream }) => stream);
}
