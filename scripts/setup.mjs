// Installs what a fresh clone lacks, then runs the npm script that it is given.
// It runs before any dependency exists, on whatever Node the machine has, so it uses Node's own modules only.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const isFromSource = process.argv[2] === '--from-source';
const [script, ...scriptArguments] = process.argv.slice(isFromSource ? 3 : 2);
const isWindows = process.platform === 'win32';
// Not a copy: only process.env itself knows that Windows spells PATH as Path.
const env = Object.assign(process.env, { ASTRO_TELEMETRY_DISABLED: '1' });

const run = (command, ...args) => spawnSync(command, args, { cwd: root, env, stdio: 'inherit' }).status ?? 1;
const versionOf = (command) => spawnSync(command, ['--version'], { env, encoding: 'utf8' }).stdout?.trim();

// On Windows `npm` is a batch file, which Node starts only through a shell. Its script needs none.
const npmScript = env.npm_execpath ?? join(dirname(process.execPath), 'node_modules/npm/bin/npm-cli.js');
const npm = (...args) => (isWindows ? run('node', npmScript, ...args) : run('npm', ...args));

function stop(message) {
  console.error(message);
  process.exit(1);
}

/** Puts a program from conda-forge on PATH, by way of the git-ignored `.tools/`. */
function fromCondaForge(program, specification, advice) {
  const prefix = join(root, '.tools', program);
  const folders = (isWindows ? ['.', 'bin', 'Library/bin'] : ['bin']).map((folder) => join(prefix, folder));
  if (!folders.some((folder) => existsSync(join(folder, isWindows ? `${program}.exe` : program)))) {
    if (!versionOf('micromamba'))
      stop(`${advice} With micromamba on PATH, this script would fetch it for you.`);
    console.log(`Installing ${specification} from conda-forge into .tools/${program}`);
    const options = [
      '--yes',
      '--quiet',
      '--prefix',
      prefix,
      '--override-channels',
      '--channel',
      'conda-forge',
    ];
    if (run('micromamba', 'create', ...options, specification) !== 0) stop(`micromamba failed. ${advice}`);
  }
  env.PATH = [...folders, env.PATH].join(delimiter);
}

function ensureNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 23)) return;
  fromCondaForge('node', 'nodejs=24', `Install Node 22.23 or later: this is Node ${process.versions.node}.`);
}

function ensurePackages() {
  const stamp = join(root, 'node_modules', '.lockfile-digest');
  const digest = createHash('sha256')
    .update(readFileSync(join(root, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  if (npm('ci', '--ignore-scripts') !== 0) stop('`npm ci` failed.');
  writeFileSync(stamp, digest);
}

function ensureTestPrograms() {
  if (!versionOf('actionlint')) fromCondaForge('actionlint', 'actionlint', 'Install actionlint.');
  if (!versionOf('shellcheck')) fromCondaForge('shellcheck', 'shellcheck', 'Install shellcheck.');
  // The tests take Chromium's headless shell, which is quicker, and make do with Chromium itself.
  const missing = () =>
    ['chromium-headless-shell', 'curl', 'openssl', 'git'].filter((name) => !versionOf(name));
  if (missing().length > 0 && process.getuid?.() === 0 && versionOf('apt-get')) {
    env.DEBIAN_FRONTEND = 'noninteractive';
    if (run('apt-get', 'update', '-qq') === 0) run('apt-get', 'install', '-qq', '--yes', ...missing());
  }
  const needed = missing().filter((name) => !(name.startsWith('chromium') && versionOf('chromium')));
  if (needed.length > 0)
    stop(`Install ${needed.join(' and ')}: on Debian, \`sudo apt-get install ${needed.join(' ')}\`.`);
}

ensureNode();
ensurePackages();
if (!isFromSource) {
  if (script === 'vitest') ensureTestPrograms();
  if (npm('run', '--silent', 'compile') !== 0) stop('The package did not compile.');
  env.VERDICTS_COMPILED = '1';
}
process.exit(npm('run', '--silent', script, '--', ...scriptArguments));
