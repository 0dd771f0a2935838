import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { yamlPath } from '../config/yaml-path.ts';
import { InputError } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { isRunnable, refersTo } from '../model/target.ts';
import type { Addition } from '../judge/baseline-update.ts';
import { editBaseline } from '../config/baseline-edit.ts';
import { loadProject } from '../config/load.ts';
import type { DraftClaim } from '../suites/setup.ts';
import { pathFrom } from '../util/paths.ts';
import { namesSubject, type Answers } from './answers.ts';
import { firstConfig } from './config.ts';
import { writeEditorSchemas } from '../config/editor-schemas.ts';
import { baselineComment, claimsComment, firstClaims, heading, yamlText } from './texts.ts';

function writeIfAbsent(root: string, path: string, text: string | Uint8Array): void {
  const isNew = !existsSync(path);
  if (isNew) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
  }
  console.log(`${isNew ? 'Wrote' : 'Kept'} ${pathFrom(root, path)}`);
}

function writeContent(project: Project, entries: Addition[] = [], claims?: DraftClaim[]): void {
  // The suite's own list of expected failures may name some of them already.
  const isListed = ({ target, scenario, check }: Addition) =>
    project.baseline.some(
      (own) =>
        refersTo(own.target, target) &&
        own.scenario === scenario &&
        (!own.check || !check || own.check === check),
    );
  const files = {
    claims: [claimsComment, yamlText(firstClaims(project, claims))],
    baseline: [
      baselineComment,
      editBaseline(
        '',
        new Map(),
        entries.filter((entry) => !isListed(entry)),
      ),
    ],
  } as const;
  for (const [name, [comment, text]] of Object.entries(files)) {
    const path = yamlPath(project.root, project.dirs.content, name);
    writeIfAbsent(project.root, path, heading(dirname(path), project.root, name, comment) + text);
  }
}

function nextSteps({ targets }: Project): string {
  const first = targets.some(isRunnable) ? 'verdicts run' : `verdicts ingest ${targets[0]?.id} <path>`;
  return `\nNext:\n  ${first}\n  verdicts check\n  verdicts build`;
}

/** Writes what a project lacks, and overwrites nothing. */
export async function initProject(root: string, flags: Answers): Promise<void> {
  const path = yamlPath(root, root, 'verdicts');
  const isNew = !existsSync(path);
  if (!isNew && (namesSubject(flags) || flags.title || flags.site || flags.header)) {
    const hint =
      'Make the change in that file. Without these flags, `init` adds only the files that are missing.';
    throw new InputError({
      file: basename(path),
      message: 'is already there, and `init` overwrites nothing',
      hint,
    });
  }
  const asks = isNew && !namesSubject(flags) && process.stdin.isTTY && process.stdout.isTTY;
  const answers = asks ? await (await import('./questions.ts')).askQuestions(flags, basename(root)) : flags;
  const comment = namesSubject(answers)
    ? ''
    : 'To run the suite, give the target a `start`, `stdio` or `url`.';
  const first = isNew ? await firstConfig(root, answers) : undefined;
  writeIfAbsent(root, path, heading(root, root, 'verdicts', comment) + (first?.text ?? ''));

  const project = await loadProject(root);
  writeContent(project, first?.entries, first?.claims);
  await writeEditorSchemas(project);
  if (answers.github) {
    const { files, notes } = await (await import('../github/workflows.ts')).githubSetup(project);
    for (const [file, content] of Object.entries(files)) writeIfAbsent(root, file, content);
    for (const note of notes) console.log(`\n${note}`);
  }
  console.log(nextSteps(project));
}
