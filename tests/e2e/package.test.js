import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { publint } from 'publint';
import { globSync } from 'tinyglobby';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { pinnedVersion } from '../../src/suites/mcp/pinned.ts';
import { hostOnGitHub } from '../support/actions.js';
import {
  commitAll,
  git,
  linkAllPackages,
  makeFolder,
  repository,
  userEnvironment,
  writeFiles,
} from '../support/cli.js';
import { brokenLinks, docBlocks, filesUnder, page, starterSite, textOf } from '../support/site.js';

const manifest = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
const server = {
  'server.js': `import('${pathToFileURL(join(repository, 'examples/mcp-ordinary/server.js'))}');`,
};
/** How a page of the manual installs Verdicts, and then makes a site. One protocol version of five is enough here. */
const commandsOf = (name) =>
  ['npm install', 'verdicts init'].map((words) =>
    docBlocks(name, 'sh')
      .find((text) => text.includes(words))
      .replace('verdicts init', '$& --protocol 2025-11-25'),
  );
const [install, mainJob] = commandsOf('getting-started.md');
const [installPlugin, pluginJob] = commandsOf('plugin.md');
const prefix = makeFolder();
let tarball, standalone;

/** The first project installs the official suite for real. The others then get this checkout's. */
const linkSuite = `mkdir -p .verdicts/suites && ln -s ${repository} .verdicts/suites/${pinnedVersion}`;

/** Runs lines as a user's shell would, after the global install. */
async function shell(cwd, script) {
  const env = { ...userEnvironment(), npm_config_prefix: prefix };
  env.PATH = join(prefix, 'bin') + delimiter + env.PATH;
  const options = { cwd, env, extendEnv: false, stdin: 'ignore', all: true, reject: false };
  const result = await execa('sh', ['-ec', script], options);
  expect(result.exitCode, result.all).toBe(0);
  return result.stdout;
}

function expectSite(root, under) {
  const site = filesUnder(join(root, 'dist'));
  const { targets, gate } = JSON.parse(site[`${under}status.json`]);
  expect(gate.state).toBe('green');
  expect(targets.find(({ id }) => id === 'server').counts.scenarios).toEqual({
    passed: 4,
    failed: 0,
    blocked: 26,
  });
  expect(textOf(site[`${under}index.html`])).toContain('4 passed');
  expect(site[`${under}compatibility.md`]).toContain('tools-call-image');
  expect(site['pagefind/pagefind.js']).toBeDefined();
  expect(brokenLinks({ 'favicon.svg': '', ...site }, '/')).toEqual([]);
}

function makeHost(files) {
  const dependencies = Object.fromEntries(
    ['astro', '@astrojs/starlight'].map((peer) => [peer, manifest.devDependencies[peer]]),
  );
  return makeFolder({
    ...files,
    ...starterSite(),
    'package.json': JSON.stringify({ type: 'module', dependencies }),
  });
}

function expectOneAstro(host) {
  const options = { cwd: join(host, 'node_modules'), dot: true, followSymbolicLinks: false };
  expect(globSync('{,**/node_modules/}{astro,@astrojs/starlight}/package.json', options)).toHaveLength(2);
}

// The manual's own command makes the one tarball, and the one global install, that all of these tests use.
beforeAll(async () => {
  const [clone, folder] = [makeFolder(), makeFolder()];
  const paths = await git(repository, 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const path of paths.split('\0')) {
    if (path && existsSync(join(repository, path))) cpSync(join(repository, path), join(clone, path));
  }
  await commitAll(clone);
  // npm clones it, and installs the packages that compile it. `npm test` has just done so, from the same lockfile.
  const template = makeFolder({ 'hooks/post-checkout': `#!/bin/sh\n${linkAllPackages}` });
  chmodSync(join(template, 'hooks/post-checkout'), 0o755);
  const commands = install.replace('<git URL>', `git+${pathToFileURL(clone)}`);
  await shell(folder, `export GIT_TEMPLATE_DIR=${template}\n${commands}`);
  tarball = join(folder, `${manifest.name}-${manifest.version}.tgz`);
});

test('the tarball holds compiled code with declarations, and satisfies publint', async () => {
  const packed = (await shell(prefix, `tar -tzf ${tarball}`)).replaceAll('package/', '').split('\n');
  expect(packed.filter((path) => !path.startsWith('lib/')).sort()).toEqual([
    'CHANGELOG.md',
    'LICENSE',
    'README.md',
    'action.yml',
    'package.json',
  ]);
  expect(packed).toEqual(expect.arrayContaining(['lib/index.d.ts', 'lib/schemas/verdicts.json']));
  // Users commit it. A highlighter in the compiled shell would double it.
  expect(readFileSync(tarball).length).toBeLessThan(3_000_000);
  const { messages } = await publint({
    pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer },
    level: 'warning',
  });
  expect(messages).toEqual([]);
});

test('no page of the manual installs or runs Verdicts by a name from the registry', () => {
  const byName = /(?:npx|npm (?:i|install)|pnpm (?:add|dlx))(?: --(?!no )\S+)* (?:starlight-)?verdicts\b/;
  const pages = globSync(['README.md', 'docs/*.md', 'examples/**/README.md'], { cwd: repository });
  expect(pages.filter((path) => byName.test(readFileSync(join(repository, path), 'utf8')))).toEqual([]);
});

test('the manual’s first commands work, installed globally', async () => {
  standalone = makeFolder(server);
  await shell(standalone, mainJob);
  expectSite(standalone, '');
  expect(readdirSync(standalone).sort()).toEqual([
    '.verdicts',
    'content',
    'dist',
    'results',
    'server.js',
    'verdicts.yaml',
  ]);
});

test('with no peers, the install is half the size and still ingests, gates and builds', async () => {
  const folder = makeFolder({
    'package.json': '{}',
    'verdicts.yaml': 'targets: { unit: { format: tap } }',
    'unit.tap': '1..1\nok 1 adds\n',
    'content/about.md': page('About', ':::note\n:count{unit=scenarios}\n:::'),
  });
  await shell(folder, `npm install --omit=peer --ignore-scripts --prefer-offline --no-audit ${tarball}`);
  const packages = Object.keys(
    JSON.parse(readFileSync(join(folder, 'node_modules/.package-lock.json'))).packages,
  );
  expect(packages.length).toBeLessThan(232);
  expect(packages.filter((path) => /\/(?:astro|vite|conformance)$/.test(path))).toEqual([]);

  await shell(
    folder,
    'PATH=node_modules/.bin:$PATH; verdicts ingest unit unit.tap; verdicts check; verdicts build',
  );
  expect(textOf(readFileSync(join(folder, 'dist/about/index.html'), 'utf8'))).toMatch(/Note.*1 passed/);
  writeFiles(folder, { 'content/more.mdx': page('More', 'Words.') });
  expect(await shell(folder, '! node_modules/.bin/verdicts build 2>&1')).toContain(
    'needs Astro and Starlight',
  );
});

test('the tarball works under pnpm, as a plugin through npx, and standalone', async () => {
  const host = makeHost(server);
  const pnpm = join(repository, 'node_modules/.bin/pnpm');
  await shell(host, `${pnpm} add --prefer-offline --ignore-scripts ${tarball}\n${linkSuite}\n${pluginJob}`);
  expectSite(host, 'status/');
  expectOneAstro(host);
  // An MDX page takes the full Astro build, which has to find its packages in pnpm's layout.
  writeFiles(standalone, { 'content/notes.mdx': page('Notes', 'Some words.') });
  await shell(standalone, `rm -r dist && ${join(host, 'node_modules/.bin/verdicts')} build`);
  expectSite(standalone, '');
});

describe('a plugin site on GitHub', () => {
  const project = {
    '.gitignore': 'node_modules\nresults/\n',
    'server/package.json': '{"type":"module"}',
    'verdicts.yaml': `
targets:
  server:
    format: mcp
    role: server
    protocol: 2025-11-25
    scenarios: [tools-call-image, prompts-list]
    sources: server
    start: node server/http.js
    url: http://127.0.0.1:\${PORT}/mcp
`,
    'content/claims.yaml': `
- { id: images, title: Image results, evidence: { target: server, scenarios: tools-call-image } }
- { id: prompts, title: Prompts, evidence: { target: server, scenarios: "prompts-*" } }
`,
  };
  let host, github;
  const expectSuccess = ({ results, log }) => expect(Object.values(results), log).not.toContain('failure');

  beforeAll(async () => {
    host = makeHost(project);
    cpSync(join(repository, 'examples/mcp-server'), join(host, 'server'), { recursive: true });
    // With these versions chosen already, npm has little to look up.
    cpSync(join(repository, 'package-lock.json'), join(host, 'package-lock.json'));
    await commitAll(host);
    // CI does the one install. It cannot have this tarball, so `init` names the one that it can.
    await shell(host, `${installPlugin.replace('<git URL>', tarball).trim()} --package-lock-only`);
    const [advice] = /npm install .*/.exec(await shell(host, 'verdicts init --github'));
    await shell(host, `${advice} --package-lock-only`);
    const path = '.github/workflows/verdicts.yml';
    const workflow = readFileSync(join(host, path), 'utf8').replace(
      /# Install and build .*/,
      `- run: ln -s ${join(repository, 'node_modules')} server/node_modules && ${linkSuite}`,
    );
    github = await hostOnGitHub(writeFiles(host, { [path]: workflow }));
  });
  afterAll(() => github?.api.close());

  test('with no deployment of its own, the first push publishes the whole site', async () => {
    const run = await github.push();
    expectSuccess(run);
    expectOneAstro(run.jobs.report.workspace);
    expect(await github.remote.read('gh-pages', 'guides/example/index.html')).toContain(
      'href="/widget/status/"',
    );
    expect(JSON.parse(await github.remote.read('gh-pages', 'status/status.json'))).toMatchObject({
      gate: { state: 'green' },
      totals: { scenarios: { passed: 2 } },
    });
  });

  test('a deployment of its own, set up as the manual says, builds with the kept runs', async () => {
    const deployment = docBlocks('ci.md', 'yaml').find((text) => text.includes('step: results'));
    writeFiles(host, {
      '.github/workflows/docs.yml': `permissions: { contents: read }\n# deploy-pages\n${deployment}`,
    });
    rmSync(join(host, '.github/actions'), { recursive: true });
    expect(await shell(host, 'verdicts init --github')).toContain('docs.yml deploys this site');
    await commitAll(host);
    await git(host, 'push', '--quiet', 'origin', 'main', ':gh-pages');
    const run = await github.trigger('docs.yml', 'workflow_run');
    expectSuccess(run);
    const built = readFileSync(join(run.jobs.build.workspace, 'dist/status/status.json'), 'utf8');
    expect(JSON.parse(built)).toMatchObject({
      gate: { state: 'green' },
      totals: { scenarios: { passed: 2 } },
    });
  });

  test('a broken tool is then compared with the kept runs, and nothing is published', async () => {
    const tools = readFileSync(join(host, 'server/tools.js'), 'utf8');
    const run = await github.pullRequest(12, {
      'server/tools.js': tools.replace('content: [image]', 'content: []'),
    });
    expect(run.results, run.log).toEqual({ plan: 'success', 'run server': 'failure', report: 'failure' });
    expectSuccess(run.review);
    const [{ body }] = github.api.comments;
    expect(body, run.log).toMatch(
      /1 claim and 1 scenario regressed[^]* with `main`[^]*\[Download the preview\]/,
    );
    expect(body.match(/^- .*→.*$/gm).map((row) => /`(.*?)`/.exec(row)[1])).toEqual([
      'images',
      'tools-call-image',
    ]);
    expect(await git(github.remote.bare, 'branch')).toBe('* main\n  verdicts-results');
  });
});
