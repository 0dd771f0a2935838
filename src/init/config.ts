import { mkdtempSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { printable } from '../util/printable.ts';
import type { Addition } from '../judge/baseline-update.ts';
import { isRunnable } from '../model/target.ts';
import { scratchFolder } from '../store/scratch.ts';
import type { Answers } from './answers.ts';
import { findExpectedFailures, freeDirs } from './survey.ts';
import { draftTarget, type DraftTarget } from './target.ts';
import { loadDraft, tryServer } from './trial.ts';

/** Sets the versions that the server speaks, and gives a baseline entry for each result that was untestable. */
async function fitServer(root: string, folder: string, target: DraftTarget, answers: Answers) {
  const later = 'After the first run, `verdicts baseline` accepts what cannot be tested on this server.';
  if (answers.trial === false) {
    console.log(later);
    return [];
  }
  console.log('Trying the server once, to see which versions it speaks and which fixtures it has…');
  const findings = await tryServer(root, folder, target, answers.protocol);
  if ('trouble' in findings) {
    console.log(printable(`The trial showed nothing: ${findings.trouble}`));
    console.log(`The settings assume ${[target.protocol].flat().join(' and ')}. ${later}`);
    return [];
  }
  const protocols = answers.protocol ?? findings.protocols;
  console.log(`It speaks ${findings.protocols.join(' and ')}.`);
  if (protocols.length > 1) {
    target.protocol = protocols;
    return findings.untestable;
  }
  // With one version, the target's id has no suffix.
  target.protocol = protocols[0];
  return findings.untestable.map((entry) => ({ ...entry, target: entry.target.replace(/@.*/, '') }));
}

/** The contents of a first `verdicts.yaml`, already validated, and the entries of a first baseline. */
export async function firstConfig(root: string, answers: Answers) {
  const [name, draft] = draftTarget(answers);
  const dirs = freeDirs(root);
  const head = { title: answers.title ?? `${basename(root)} status`.trim(), site: answers.site };
  const folder = mkdtempSync(join(scratchFolder({ dirs: { scratch: join(root, '.verdicts') } }), 'init-'));
  let entries: Addition[] = [];
  try {
    const [target] = (await loadDraft(folder, { ...head, targets: { [name]: draft } })).targets;
    if (target?.format === 'mcp') {
      if (target.role === 'server' && isRunnable(target))
        entries = await fitServer(root, folder, draft, answers);
      draft.baseline = await findExpectedFailures(root, target);
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  const config = {
    ...head,
    dirs: Object.keys(dirs).length > 0 ? dirs : undefined,
    targets: { [name]: draft },
  };
  return { config, entries };
}
