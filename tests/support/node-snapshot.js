import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { shellWord } from '../../src/util/shell-word.ts';

/**
 * Makes every Node that the tests start use a start-up snapshot. The official builds have one built in. The one from
 * conda-forge does not, and so spends 0.1 to 0.2 s more on each of more than a thousand processes.
 */
export function useNodeSnapshot(folder) {
  if (process.config.variables.node_use_node_snapshot || process.platform === 'win32') return;
  const [node, entry, blob] = ['node', 'entry.cjs', 'snapshot.blob'].map((name) => join(folder, name));
  mkdirSync(folder);
  // It may load no module: with one such as node:net in the snapshot, worker threads crash.
  writeFileSync(
    entry,
    `const keep = (object, name, value) => Object.defineProperty(object, name, { get: () => value, set() {} });
    // Programs that start Node by this path then get the snapshot too.
    keep(process, 'execPath', ${JSON.stringify(node)});
    // Node would drop this property from a snapshot.
    keep(console, 'Console', console.Console);`,
  );
  execFileSync(process.execPath, ['--snapshot-blob', blob, '--build-snapshot', entry]);
  const command = [process.execPath, '--snapshot-blob', blob].map(shellWord).join(' ');
  writeFileSync(node, `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  process.execPath = node;
  process.env.PATH = folder + delimiter + process.env.PATH;
}
