import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { isProject } from '../config/yaml-path.ts';
import { addressAt } from '../site/links.ts';
import { printable } from '../util/printable.ts';
import { collecting, InputError, throwIfAny, type Problem } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { decodeText } from '../util/text.ts';
import { git, records } from '../util/git.ts';
import { loadProject } from '../config/load.ts';
import { isWithin, pathFrom } from '../util/paths.ts';
import { loadReport } from '../report/report.ts';
import { replaceFile } from '../store/replace-file.ts';
import { count } from '../site/parts/words.ts';
import { fillDocument, type Filled } from '../site/sync/fill.ts';
import type { ViewContext } from '../site/types.ts';

const endings = ['md', 'mdx', 'markdown'];
const hint = 'Mark one with `<!-- verdicts:start ::overview -->` and `<!-- verdicts:end -->`.';

/** The project's Markdown files, without its output and those of projects within it. */
async function markdownFiles({ root, dirs }: Project): Promise<string[]> {
  const listed = records(
    git(root, ['ls-files', '-coz', '--exclude-standard', ...endings.map((end) => `*.${end}`)]),
  );
  const found = listed.length
    ? listed
    : await (
        await import('tinyglobby')
      ).glob(`**/*.{${endings.join()}}`, { cwd: root, ignore: '**/node_modules' });
  const others = [dirs.out, dirs.results, dirs.scratch].map((folder) => pathFrom(root, folder));
  const isNested = (folder: string): boolean =>
    folder !== '.' && (isProject(join(root, folder)) || isNested(dirname(folder)));
  const isOwn = (file: string) =>
    !others.some((folder) => isWithin(file, folder)) &&
    !file.includes('node_modules/') &&
    !isNested(dirname(file));
  return [...new Set(found)]
    .filter((file) => isOwn(file) && statSync(join(root, file), { throwIfNoEntry: false })?.isFile())
    .sort();
}

/** A document's text, byte-order mark and line endings included, if it holds a marker. */
function readMarked(root: string, file: string): string | undefined {
  const bytes = readFileSync(resolve(root, file));
  if (!/<!--\s*verdicts:(?:start|end)/.test(decodeText(bytes))) return undefined;
  if (!isUtf8(bytes))
    throw new InputError({ file, message: 'is not UTF-8 text', hint: 'Save the file as UTF-8.' });
  return bytes.toString();
}

async function contextOf(project: Project, sources: string[]): Promise<ViewContext> {
  const { site, trailingSlash, description, repository } = project.config;
  const report = await loadReport(project);
  const needsHistory = sources.some((source) =>
    /verdicts:start\s+:*(?:history|latest-changes|matrix|results)/.test(source),
  );
  return {
    report,
    description,
    repository,
    history: needsHistory ? await (await import('../report/history.ts')).loadHistory(project, report) : [],
    address: addressAt(site, '', trailingSlash),
  };
}

async function fillAll(project: Project, named: string[]) {
  const problems: Problem[] = [];
  const sources = new Map<string, string>();
  for (const file of named.length > 0 ? named : await markdownFiles(project)) {
    const source = await collecting(problems, () => readMarked(project.root, file));
    if (source !== undefined) sources.set(file, source);
  }
  const context = await contextOf(project, [...sources.values()]);
  const documents: (Filled & { file: string; isChanged: boolean })[] = [];
  for (const [file, source] of sources) {
    const filled = await collecting(problems, () => fillDocument(source, file, context));
    if (filled?.blocks) documents.push({ ...filled, file, isChanged: filled.text !== source });
  }
  throwIfAny(problems);
  const unmarked = named.filter((file) => !documents.some((document) => document.file === file));
  throwIfAny(unmarked.map((file) => ({ file, message: 'has no block to fill', hint })));
  return documents;
}

export default function define(command: Command): void {
  command
    .argument('[file...]', 'Markdown files; by default, all in the project')
    .option('--check', 'write nothing, and exit 1 if a block is out of date in more than its as-of stamp')
    .addHelpText('after', `\n${hint}\n\nExample:\n  verdicts sync README.md`)
    .action(async (named: string[], { check }: { check?: boolean }) => {
      const project = await loadProject(process.cwd());
      const documents = await fillAll(project, named);
      if (documents.length === 0) console.log(`No Markdown file has a block to fill. ${hint}`);
      for (const { file, text, blocks, outdated, isChanged } of documents) {
        if (check && outdated.length > 0) {
          for (const { line, directive } of outdated)
            console.log(printable(`${file}:${line}: ${directive} is out of date`));
          process.exitCode = 1;
        } else if (!check && isChanged) {
          replaceFile(project, resolve(project.root, file), text);
          console.log(printable(`${file}: updated (${count(blocks, 'block')})`));
        } else console.log(printable(`${file}: up to date (${count(blocks, 'block')})`));
      }
      if (process.exitCode === 1) console.log('Run `verdicts sync`, and commit what it changes.');
    });
}
