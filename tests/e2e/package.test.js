import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { publint } from 'publint';
import { globSync } from 'tinyglobby';
import { beforeAll, expect, test } from 'vitest';
import { commitAll, git, makeFolder, repository } from '../support/cli.js';
import { brokenLinks, docBlocks, filesUnder, starterSite, textOf } from '../support/site.js';

const name = 'starlight-verdicts';
const manifest = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
const server = {
  'server.js': `import('${pathToFileURL(join(repository, 'examples/mcp-ordinary/server.js'))}');`,
};
const [install, ...mainJob] = docBlocks('getting-started.md', 'sh')[0].trim().split('\n');
const [installPlugin, pluginJob] = docBlocks('plugin.md', 'sh');
const pnpm = join(repository, 'node_modules/.bin/pnpm');
let tarball, gitUrl, packed;

/** Runs lines as a user's shell would, with nothing of this checkout on PATH. */
async function shell(cwd, script, { bin, ...variables } = {}) {
  const path = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const inherited = Object.entries(process.env).filter(
    ([key]) =>
      !/^(?:npm_(?:package|config_(?:local_)?prefix)|NODE_ENV|BASE_URL|MODE|NODE_PATH|VITEST)/.test(key),
  );
  const env = {
    ...Object.fromEntries(inherited),
    PATH: [bin ?? [], dirname(process.execPath), path].flat().join(delimiter),
    ...{ npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' },
    ...variables,
  };
  const result = await execa('sh', ['-ec', script], {
    cwd,
    env,
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
  });
  expect(result.exitCode, result.all).toBe(0);
  return result.stdout;
}

function expectSite(root, prefix) {
  const site = filesUnder(join(root, 'dist'));
  const { targets, gate } = JSON.parse(site[`${prefix}status.json`]);
  expect(gate.state).toBe('green');
  expect(targets[0].counts.scenarios).toEqual({ passed: 4, failed: 0, blocked: 26 });
  expect(textOf(site[`${prefix}index.html`])).toContain('4 passed');
  expect(site[`${prefix}compatibility.md`]).toContain('tools-call-image');
  expect(site['pagefind/pagefind.js']).toBeDefined();
  expect(brokenLinks({ 'favicon.svg': '', ...site }, '/')).toEqual([]);
}

async function runStandalone(command, options) {
  const root = makeFolder(server);
  await shell(root, mainJob.map((line) => line.replace(/^verdicts/, command)).join('\n'), options);
  expectSite(root, '');
  expect(readdirSync(root).sort()).toEqual([
    '.verdicts',
    'content',
    'dist',
    'results',
    'server.js',
    'verdicts.yaml',
  ]);
}

function makeHost() {
  const dependencies = Object.fromEntries(
    ['astro', '@astrojs/starlight'].map((peer) => [peer, manifest.devDependencies[peer]]),
  );
  return makeFolder({
    ...server,
    ...starterSite(),
    'package.json': JSON.stringify({ type: 'module', dependencies }),
  });
}

async function runBothWays(host) {
  await shell(host, pluginJob);
  expectSite(host, 'status/');
  const copies = globSync('node_modules/**/{astro,@astrojs/starlight}/package.json', {
    cwd: host,
    dot: true,
    followSymbolicLinks: false,
  });
  expect(copies).toHaveLength(2);
  await runStandalone('verdicts', { bin: join(host, 'node_modules/.bin') });
}

beforeAll(async () => {
  const clone = makeFolder();
  for (const path of (
    await git(repository, 'ls-files', '-z', '--cached', '--others', '--exclude-standard')
  ).split('\0')) {
    if (path && existsSync(join(repository, path))) cpSync(join(repository, path), join(clone, path));
  }
  await commitAll(clone);
  gitUrl = `git+${pathToFileURL(clone)}`;
  symlinkSync(join(repository, 'node_modules'), join(clone, 'node_modules'));
  await shell(clone, 'npm pack');
  tarball = join(clone, `${name}-${manifest.version}.tgz`);
  packed = (await shell(clone, `tar -tzf ${tarball}`))
    .split('\n')
    .map((path) => path.replace('package/', ''));
});

test('the tarball holds compiled code with declarations, and satisfies publint', async () => {
  expect(packed.filter((path) => !path.startsWith('lib/')).sort()).toEqual([
    'CHANGELOG.md',
    'LICENSE',
    'README.md',
    'action.yml',
    'package.json',
  ]);
  expect(packed).toEqual(expect.arrayContaining(['lib/index.d.ts', 'lib/schemas/verdicts.json']));
  const { messages } = await publint({
    pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer },
    level: 'warning',
  });
  expect(messages).toEqual([]);
});

test('the manual’s first commands work from the tarball, installed globally', async () => {
  const prefix = makeFolder();
  await shell(makeFolder(), install.replace(name, tarball), { npm_config_prefix: prefix });
  await runStandalone('verdicts', { bin: join(prefix, 'bin') });
});

test('they work through npx', () => runStandalone(`npx --yes file:${tarball}`));

test('the tarball works under pnpm, as a plugin and standalone', async () => {
  const host = makeHost();
  await shell(host, `${pnpm} add --prefer-offline --ignore-scripts ${tarball}`);
  await runBothWays(host);
});

test('the git URL works under npm, as a plugin and standalone', async () => {
  const host = makeHost();
  await shell(host, installPlugin.replace(name, gitUrl));
  await runBothWays(host);
});
