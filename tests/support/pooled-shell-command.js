import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { shellWord } from '../../src/util/shell-word.ts';
import { makeFolder, verdicts } from './cli.js';

/** Gives a folder for PATH, whose `verdicts` hands its work to the pool of loaded processes. */
export async function pooledShellCommand() {
  const server = createServer(async (request, response) => {
    const [cwd, count, ...rest] = (await text(request)).split('\0');
    const args = rest.splice(0, Number(count));
    const env = Object.fromEntries(rest.filter(Boolean).map((line) => line.split(/=(.*)/s, 2)));
    const { stdout, stderr, exitCode } = await verdicts(cwd, args, { env, extendEnv: false });
    const print = (output) => (output ? `printf '%s\\n' ${shellWord(output)}` : 'true');
    response.end(`${print(stdout)}; ${print(stderr)} >&2; exit ${exitCode}`);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const send = `curl --silent --noproxy '*' --data-binary @- http://127.0.0.1:${server.address().port}`;
  const folder = makeFolder({
    verdicts: `#!/usr/bin/env bash\neval "$({ printf '%s\\0' "$PWD" $# "$@"; env -0; } | ${send})"\nexit 70\n`,
  });
  chmodSync(join(folder, 'verdicts'), 0o755);
  return folder;
}
