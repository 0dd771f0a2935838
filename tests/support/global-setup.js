import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { useNodeSnapshot } from './node-snapshot.js';

export default function setup() {
  // Vitest calls this once for each project.
  if (process.env.VERDICTS_TEST_TMP) return undefined;
  const folder = mkdtempSync(join(tmpdir(), 'verdicts-tests-'));
  process.env.VERDICTS_TEST_TMP = folder;
  process.env.NODE_COMPILE_CACHE ??= join(folder, 'compile-cache');
  useNodeSnapshot(join(folder, 'bin'));
  return () => rmSync(folder, { recursive: true, force: true });
}
