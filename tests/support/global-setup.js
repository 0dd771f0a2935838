import { spawn } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isSecretName } from '../../src/util/recognise-secrets.ts';
import { useNodeSnapshot } from './node-snapshot.js';

/** No housekeeping, compression or waiting for the disk, in repositories that last for one test. */
const gitSettings = {
  'maintenance.auto': false,
  'gc.auto': 0,
  'core.compression': 0,
  'core.fsync': 'none',
  'init.templateDir': '',
};

export default function setup() {
  // Vitest calls this once for each project.
  if (process.env.VERDICTS_TEST_TMP) return undefined;
  // Verdicts acts on the secrets that a subject inherits, so a developer's own would change the tests. npm may need its.
  for (const name of Object.keys(process.env))
    if (isSecretName(name) && !/^(?:npm_|NODE_AUTH)/i.test(name)) Reflect.deleteProperty(process.env, name);
  const folder = mkdtempSync(join(tmpdir(), 'verdicts-tests-'));
  process.env.VERDICTS_TEST_TMP = folder;
  process.env.NODE_COMPILE_CACHE ??= join(tmpdir(), 'node-compile-cache');
  process.env.GIT_CONFIG_PARAMETERS = Object.entries(gitSettings)
    .map(([name, value]) => `'${name}=${value}'`)
    .join(' ');
  const node = process.execPath;
  useNodeSnapshot(join(folder, 'bin'));
  // The installed packages take several seconds to delete, and no result waits for that.
  const remove = `fs.rmSync(process.argv[1], { recursive: true, force: true })`;
  return () => spawn(node, ['--eval', remove, folder], { detached: true, stdio: 'ignore', env: {} }).unref();
}
