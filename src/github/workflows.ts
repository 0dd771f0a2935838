import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { globSync } from 'tinyglobby';
import { parseDocument } from 'yaml';
import { usesPlugin } from '../config/host.ts';
import type { Project } from '../model/project.ts';
import { git, records } from '../util/git.ts';
import { sha256 } from '../util/names.ts';
import { pathFrom } from '../util/paths.ts';
import { packThisBuild, readPackageFile } from './pack.ts';

const actionFolder = '.github/actions/verdicts';
const tarball = `${actionFolder}/starlight-verdicts.tgz`;

export interface GitHubSetup {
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
    ['main', 'master'].find((name) => ask('rev-parse', '--verify', '--quiet', `refs/heads/${name}`)) ||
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
function siteInstallStep(root: string, top: string): string {
  const step = (folder: string, command: string) => `      - name: Install the site's packages
        working-directory: ${JSON.stringify(pathFrom(top, folder) || '.')}
        run: ${command}
`;
  for (let folder = root; folder.length >= top.length; folder = resolve(folder, '..')) {
    const found = Object.entries(installCommands).find(([lockfile]) => existsSync(join(folder, lockfile)));
    if (found) return step(folder, found[1]);
    if (folder === top) break;
  }
  return step(root, 'npm install --no-package-lock');
}

function mainWorkflow(root: string, top: string, branch: string): string {
  const install = usesPlugin(root) ? siteInstallStep(root, top) : '';
  return template('verdicts.yml')
    .replace('[main]', () => `[${JSON.stringify(branch)}]`)
    .replace('refs/heads/main', () => `refs/heads/${branch.replaceAll("'", "''")}`)
    .replace(/(?=\n +# For a target with no command)/, () => install);
}

const deploys =
  /deploy-pages|withastro\/action|gh-pages|pages-deploy|netlify|vercel|cloudflare|wrangler|firebase|s3 sync/i;

/** The file that shows that the repository has a site with the plugin, and already deploys it. */
function ownDeployment(root: string, top: string): string | undefined {
  const astroConfigs = records(git(top, ['ls-files', '-z', '-co', '--exclude-standard', '*astro.config.*']));
  const sites = [root, ...astroConfigs.map((path) => join(top, path, '..'))].filter(usesPlugin);
  if (sites.length === 0) return undefined;
  const workflows = globSync('.github/workflows/*.{yml,yaml}', { cwd: top, absolute: true, dot: true });
  const hostSettings = '{netlify.toml,vercel.json,wrangler.*,firebase.json}';
  return (
    workflows.find((path) => deploys.test(readFileSync(path, 'utf8'))) ??
    [...sites, top].flatMap((cwd) => globSync(hostSettings, { cwd, absolute: true }))[0]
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
function pluginSourceNote(root: string, top: string): string[] {
  const manifest = join(root, 'package.json');
  const text = usesPlugin(root) && existsSync(manifest) ? readFileSync(manifest, 'utf8') : '';
  const file = /"starlight-verdicts":\s*"file:(.*?)"/.exec(text)?.[1];
  const isCommittable =
    !file || (!pathFrom(top, resolve(root, file)).startsWith('..') && !git(root, ['check-ignore', file]));
  if (isCommittable) return [];
  const packed = pathFrom(root, join(top, tarball));
  return [`CI will not have ${file}. Install the plugin from the packed copy:\n  npm install ./${packed}`];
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
  const deployment = ownDeployment(root, top);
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
    '.github/workflows/verdicts.yml': mainWorkflow(root, top, branch),
    '.github/workflows/verdicts-review.yml': template('verdicts-review.yml'),
  };
  return {
    files: Object.fromEntries(Object.entries(files).map(([path, content]) => [join(top, path), content])),
    notes: [
      ...(isThisBuild
        ? []
        : [`${actionFolder} installs another build of Verdicts. To upgrade, delete it and run this again.`]),
      ...pluginSourceNote(root, top),
      deployment
        ? deploymentNote(pathFrom(top, deployment), branch)
        : 'After the first push, set Settings → Pages on GitHub to deploy from the branch gh-pages.',
    ],
  };
}
