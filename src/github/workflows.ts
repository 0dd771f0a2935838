import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { globSync } from 'tinyglobby';
import { parseDocument } from 'yaml';
import { findHost } from '../config/host.ts';
import type { Project } from '../model/project.ts';
import { commitNamed, git } from '../util/git.ts';
import { sha256 } from '../util/names.ts';
import { pathFrom } from '../util/paths.ts';
import { packThisBuild, readPackageFile } from './pack.ts';

const actionFolder = '.github/actions/verdicts';
const tarball = `${actionFolder}/starlight-verdicts.tgz`;

interface GitHubSetup {
  /** By absolute path. */
  files: Record<string, string | Uint8Array>;
  /** What the user still has to do. */
  notes: string[];
}

const template = (name: string) => readFileSync(join(import.meta.dirname, 'templates', name), 'utf8');

function defaultBranch(root: string): string {
  const ask = (...args: string[]) => git(root, args);
  return (
    ask('symbolic-ref', '--short', 'refs/remotes/origin/HEAD')?.replace(/^origin\//, '') ||
    ['main', 'master'].find((name) => commitNamed(root, `refs/heads/${name}`)) ||
    ask('branch', '--show-current') ||
    'main'
  );
}

const installCommands = {
  'package-lock.json': 'npm ci',
  'pnpm-lock.yaml': 'corepack pnpm install --frozen-lockfile',
  'yarn.lock': 'corepack yarn install --frozen-lockfile',
  'bun.lock': 'npx --yes bun install --frozen-lockfile',
};

/** The step that installs a Starlight site's packages, by the nearest lockfile. */
function siteInstallStep(site: string, top: string): string {
  const step = (folder: string, command: string) => `      - name: Install the site's packages
        working-directory: ${JSON.stringify(pathFrom(top, folder) || '.')}
        run: ${command}
`;
  for (let folder = site; folder.length >= top.length; folder = resolve(folder, '..')) {
    const found = Object.entries(installCommands).find(([lockfile]) => existsSync(join(folder, lockfile)));
    if (found) return step(folder, found[1]);
    if (folder === top) break;
  }
  return step(site, 'npm install --no-package-lock');
}

function mainWorkflow(branch: string, siteInstall = ''): string {
  return template('verdicts.yml')
    .replace('[main]', () => `[${JSON.stringify(branch)}]`)
    .replace('refs/heads/main', () => `refs/heads/${branch.replaceAll("'", "''")}`)
    .replace(/(?=\n +# For a target with no command)/, () => siteInstall);
}

const deploys =
  /deploy-pages|withastro\/action|gh-pages|pages-deploy|netlify|vercel|cloudflare|wrangler|firebase|s3 sync/i;

/** A workflow or a host's settings file that shows that the site is deployed already. */
function ownDeployment(site: string, top: string): string | undefined {
  const workflows = globSync('.github/workflows/*.{yml,yaml}', { cwd: top, absolute: true, dot: true });
  const hostSettings = '{netlify.toml,vercel.json,wrangler.*,firebase.json}';
  return (
    workflows.find((path) => deploys.test(readFileSync(path, 'utf8'))) ??
    [site, top].flatMap((cwd) => globSync(hostSettings, { cwd, absolute: true }))[0]
  );
}

const deploymentNote = (file: string, branch: string) => `\
${file} deploys this site, so the Verdicts workflow only tests, gates, comments and keeps the runs.
Have that deployment follow it, and fetch the runs before it builds:

  on:
    workflow_run: { workflows: [Verdicts], types: [completed], branches: [${JSON.stringify(branch)}] }

      - uses: ./${actionFolder}
        with: { step: results }

Outside GitHub Actions, run \`verdicts history pull\` before the build.`;

/** A site that installed the plugin from a file outside the repository cannot be installed in CI. */
function pluginSourceNote(site: string, top: string): string[] {
  const manifest = join(site, 'package.json');
  const text = existsSync(manifest) ? readFileSync(manifest, 'utf8') : '';
  const file = /"starlight-verdicts":\s*"file:(.*?)"/.exec(text)?.[1];
  const isCommittable =
    !file || (!pathFrom(top, resolve(site, file)).startsWith('..') && !git(site, ['check-ignore', file]));
  if (isCommittable) return [];
  const packed = pathFrom(site, join(top, tarball));
  return [
    `CI will not have ${file}. In the site's folder, install the packed copy:\n  npm install ./${packed}`,
  ];
}

/** Gzip's output differs between versions of Node, so a tarball that holds this build is kept as it is. */
function compressed(tar: Uint8Array, path: string): Buffer {
  try {
    const present = readFileSync(path);
    if (gunzipSync(present).equals(tar)) return present;
  } catch {
    // It is missing or damaged.
  }
  return gzipSync(tar);
}

/** What `verdicts init --github` writes. GitHub looks for it at the repository's top only. */
export async function githubSetup({ root, dirs }: Project): Promise<GitHubSetup> {
  const top = resolve(root, git(root, ['rev-parse', '--show-cdup']) ?? '');
  const branch = defaultBranch(root);
  const site = findHost(root)?.root;
  const deployment = site && ownDeployment(site, top);
  const packed = compressed(await packThisBuild(), join(top, tarball));
  const digest = sha256(packed);

  const action = parseDocument(readPackageFile('action.yml').toString());
  const defaults = {
    sha256: digest,
    'working-directory': pathFrom(top, root) || '.',
    results: pathFrom(root, dirs.results),
    ...(deployment && { 'pages-branch': '' }),
  };
  for (const [input, value] of Object.entries(defaults)) action.setIn(['inputs', input, 'default'], value);

  const holds = (path: string, test: (bytes: Buffer) => boolean) =>
    !existsSync(join(top, path)) || test(readFileSync(join(top, path)));
  const isThisBuild =
    holds(`${actionFolder}/action.yml`, (bytes) => bytes.includes(digest)) &&
    holds(tarball, (bytes) => bytes.equals(packed));
  const files = {
    ...(isThisBuild && {
      [`${actionFolder}/action.yml`]: action.toString({ lineWidth: 0 }),
      [tarball]: packed,
      // Many repositories ignore tarballs, keep them in Git LFS, or convert the line endings of every file.
      [`${actionFolder}/.gitignore`]: '!*.tgz\n',
      [`${actionFolder}/.gitattributes`]: '*.tgz binary -filter\n',
    }),
    '.github/workflows/verdicts.yml': mainWorkflow(branch, site && siteInstallStep(site, top)),
    '.github/workflows/verdicts-review.yml': template('verdicts-review.yml'),
  };
  return {
    files: Object.fromEntries(Object.entries(files).map(([path, content]) => [join(top, path), content])),
    notes: [
      ...(isThisBuild
        ? []
        : [`${actionFolder} installs another build of Verdicts. To upgrade, delete it and run this again.`]),
      ...(site ? pluginSourceNote(site, top) : []),
      deployment
        ? deploymentNote(pathFrom(top, deployment), branch)
        : 'After the first push, set Settings → Pages on GitHub to deploy from the branch gh-pages.',
    ],
  };
}
