import { cpSync, existsSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder, repository, testRunFolder } from './cli.js';

/** Gives a folder that `fill` has filled, once for all test files. Two that ask at the same moment may both fill one. */
async function sharedFolder(name, fill) {
  const folder = join(testRunFolder, name.replaceAll('/', '-'));
  if (existsSync(folder)) return folder;
  const draft = makeFolder();
  await fill(draft);
  try {
    renameSync(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  }
  return folder;
}

async function bundle(input, file) {
  const { build } = await import('rolldown');
  await build({ input, platform: 'node', logLevel: 'silent', output: { file, codeSplitting: false } });
}

/** The path of a script of this repository, joined with its packages into one file, which starts in half the time. */
export async function bundledScript(script) {
  const folder = await sharedFolder(script, (draft) =>
    bundle(join(repository, script), join(draft, 'main.mjs')),
  );
  return join(folder, 'main.mjs');
}

export const bundledCommand = async (script) => `"${process.execPath}" "${await bundledScript(script)}"`;

/** The folder of the official MCP suite, bundled in the same way. */
export function bundledSuite() {
  const program = join(repository, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');
  return sharedFolder('suite', async (draft) => {
    for (const name of ['package.json', 'requirements'])
      cpSync(join(dirname(program), '..', name), join(draft, name), { recursive: true });
    await bundle(program, join(draft, 'dist/index.js'));
  });
}
