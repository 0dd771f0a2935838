import { createHash } from 'node:crypto';
import { basename, resolve } from 'node:path';
import { firstFew } from '../../util/first-few.ts';
import { InputError, throwIfAny, type Problem } from '../../util/problem.ts';
import { maxChecks, noteOmission, type Collector } from './collector.ts';
import { dateRun, modifiedAt, type DatedFile } from './dates.ts';
import { findFiles, isUndecodable, readBytes, readText, shownPath } from './files.ts';
import type { Reading } from '../../model/run.ts';

/** The file is not in this format at all. In a folder that also holds reports, such a file is skipped. */
export class NotAReport extends InputError {}

export interface ReportFile {
  /** As messages show it. */
  file: string;
  bytes: Buffer;
  text(): string;
  isAlone: boolean;
}

interface ReportReader {
  /** Of the files to take from a folder. */
  extensions: string[];
  /** Adds one file's results. Throws `NotAReport` before adding any, or an `InputError`. */
  parse(report: ReportFile, collector: Collector): void;
}

const maxBadFiles = 50;

/** The same for `shard-1.json` and `shard-2.json`. */
const withoutNumbers = (name: string) => name.replace(/\d+/g, '');

function refuseDamagedNames(file: string, collector: Collector) {
  const id = collector.scenarios.keys().find((id) => id.includes('\uFFFD'));
  if (id === undefined) return;
  throw new InputError({
    file,
    message: `the file is not UTF-8, so the name "${id}" cannot be read`,
    hint: 'Have the runner write UTF-8.',
  });
}

/** Reads files and folders of one format into the facts of one run, reporting all bad files at once. */
export function readReports(paths: string[], { extensions, parse }: ReportReader): Reading {
  const files = findFiles(paths, (name) => extensions.some((end) => name.toLowerCase().endsWith(end)));
  const named = new Set(paths.map((path) => resolve(path)));
  const collector: Collector = {
    scenarios: new Map(),
    provenance: {},
    notices: new Set(),
    file: { name: '', modified: 0, scenarios: [] },
    disputed: new Set(),
    messageLength: 0,
    found: { tests: 0, failures: 0, skips: 0 },
  };
  const digest = createHash('sha256');
  const bad: Problem[][] = [];
  const otherFiles: Problem[] = [];
  const reports: DatedFile[] = [];
  let undecodable: string | undefined;

  for (const path of files) {
    const file = shownPath(path);
    collector.file = { name: basename(path), modified: modifiedAt(path), scenarios: [] };
    try {
      const bytes = readBytes(path);
      parse({ file, bytes, text: () => readText(path, bytes), isAlone: files.length === 1 }, collector);
      digest.update(bytes);
      reports.push(collector.file);
      // Captured output may hold any bytes. Only a damaged name does harm.
      if (isUndecodable(bytes)) undecodable ??= file;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (error instanceof NotAReport && !named.has(path)) otherFiles.push(...error.problems);
      else bad.push(error.problems.map((problem) => ({ file, ...problem })));
      if (bad.length === maxBadFiles || collector.found.tests > maxChecks) break;
    }
  }
  throwIfAny(bad.flat());
  if (otherFiles.length === files.length) {
    const hint = `A folder is searched for ${extensions.join(' and ')} files. Name any other file itself.`;
    const empty = paths.map((path) => ({ file: shownPath(path), message: 'no report in this folder', hint }));
    throw new NotAReport(otherFiles.length > 0 ? otherFiles.slice(0, maxBadFiles) : empty);
  }
  if (undecodable) refuseDamagedNames(undecodable, collector);

  const { scenarios, provenance, notices } = collector;
  const { dating, leftovers } = dateRun(reports);
  for (const omission of leftovers) noteOmission(collector, omission);
  const reportNames = new Set(reports.map(({ name }) => withoutNumbers(name)));
  const passedOver = otherFiles.map(({ file = '' }) => basename(file));
  for (const file of passedOver) {
    // A runner that crashes may leave a stack trace where its report should be.
    if (/\.(?:tap|junit)$/i.test(file) || reportNames.has(withoutNumbers(file)))
      noteOmission(collector, { kind: 'unreadable-file', file });
  }
  if (passedOver.length > 0) {
    notices.add(`Files of another format were passed over: ${firstFew(passedOver)}.`);
  }
  if (notices.size > 0) provenance.notices = [...notices];
  return {
    facts: { scenarios: [...scenarios.values()] },
    provenance: { ...provenance, ...dating, inputs: digest.digest('hex') },
  };
}
