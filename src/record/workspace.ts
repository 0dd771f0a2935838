import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { safeName } from '../util/names.ts';
import type { Project } from '../model/project.ts';
import type { Target } from '../model/target.ts';
import { scratchFolder } from '../store/scratch.ts';

interface Workspace {
  scratch: string;
  /** The scratch folder's `out`, by a path that needs no quotes in a shell. */
  out: string;
  close(): void;
}

const kept = 3;
const needsQuotes = /[^\p{L}\p{N}_./\\:@~+-]/u;

/** Deletes the logs of earlier runs, but for the last few and any that may be of a run in progress. */
function dropOldLogs(parent: string, target: Target) {
  for (const name of readdirSync(parent).sort().slice(0, -kept)) {
    const folder = join(parent, name);
    const stats = statSync(folder, { throwIfNoEntry: false });
    if (!stats || (isAlive(Number(name.split('_')[1])) && Date.now() - stats.mtimeMs < target.timeouts.run))
      continue;
    try {
      rmSync(folder, { recursive: true, force: true });
    } catch {
      // A container may have left files that are not this user's to delete.
    }
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * A new folder for one run, so that no output of an earlier run can be read. Runs of a single scenario have their own
 * parent folder, so that they do not push out the logs of the published run.
 */
export function openWorkspace(project: Project, target: Target, kind: 'runs' | 'scenarios'): Workspace {
  const parent = scratchFolder(project, kind, safeName(target.id));
  const scratch = mkdtempSync(
    join(parent, `${new Date().toISOString().replace(/[:.]/g, '-')}_${process.pid}_`),
  );
  dropOldLogs(parent, target);
  mkdirSync(join(scratch, 'out'));
  if (!needsQuotes.test(scratch)) return { scratch, out: join(scratch, 'out'), close() {} };

  // `--junitxml=$VERDICTS_OUT/report.xml` has to work as people write it, in their scripts too.
  const holder = mkdtempSync(
    join(needsQuotes.test(tmpdir()) && process.platform !== 'win32' ? '/tmp' : tmpdir(), 'verdicts-'),
  );
  symlinkSync(scratch, join(holder, 'run'), 'junction');
  return {
    scratch,
    out: join(holder, 'run', 'out'),
    close: () => rmSync(holder, { recursive: true, force: true }),
  };
}
