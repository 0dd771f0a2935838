import { mkdtempSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { printable } from '../util/printable.ts';
import { isRunnable } from '../model/target.ts';
import { scratchFolder } from '../store/scratch.ts';
import type { Answers } from './answers.ts';
import { findExpectedFailures, freeDirs } from './survey.ts';
import { draftTarget, type DraftTarget } from './target.ts';
import { loadDraft, ordinaryCodes, tryServer } from './trial.ts';

/** The versions that the server speaks and the blocks to allow, as far as a trial shows them. */
async function fitServer(root: string, folder: string, target: DraftTarget, answers: Answers) {
  if (answers.trial === false) return { allowBlocked: ordinaryCodes };
  console.log('Trying the server once, to see which versions it speaks and which fixtures it has…');
  const findings = await tryServer(root, folder, target, answers.protocol);
  if ('trouble' in findings) {
    console.log(printable(`The trial showed nothing: ${findings.trouble}`));
    console.log(
      `The settings assume ${[target.protocol].flat().join(' and ')}, and none of the suite’s fixtures.`,
    );
    return { allowBlocked: ordinaryCodes };
  }
  const protocols = answers.protocol ?? findings.protocols;
  console.log(`It speaks ${findings.protocols.join(' and ')}.`);
  return {
    protocol: protocols.length === 1 ? protocols[0] : protocols,
    allowBlocked: findings.allowBlocked.length > 0 ? findings.allowBlocked : undefined,
  };
}

/** The contents of a first `verdicts.yaml`, already validated. */
export async function firstConfig(root: string, answers: Answers): Promise<object> {
  const [name, draft] = draftTarget(answers);
  const dirs = freeDirs(root);
  const head = { title: answers.title ?? `${basename(root)} status`.trim(), site: answers.site };
  const folder = mkdtempSync(join(scratchFolder({ dirs: { scratch: join(root, '.verdicts') } }), 'init-'));
  try {
    const [target] = (await loadDraft(folder, { ...head, targets: { [name]: draft } })).targets;
    if (target?.format === 'mcp') {
      if (target.role === 'server' && isRunnable(target))
        Object.assign(draft, await fitServer(root, folder, draft, answers));
      draft.baseline = await findExpectedFailures(root, target);
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return { ...head, dirs: Object.keys(dirs).length > 0 ? dirs : undefined, targets: { [name]: draft } };
}
