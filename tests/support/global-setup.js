import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), 'verdicts-tests-'));
  process.env.VERDICTS_TEST_TMP = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
