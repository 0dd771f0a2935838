// Replays workflows as GitHub Actions documents them. Scripts run as they are written, and expressions go to
// GitHub's own evaluator. The actions of `actions/*` are stood in for.
import { chmodSync, cpSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { data, Evaluator, Lexer, Parser } from '@actions/expressions';
import { execa } from 'execa';
import picomatch from 'picomatch';
import { onTestFinished } from 'vitest';
import { parse } from 'yaml';
import {
  commitAll,
  git,
  linkAllPackages,
  makeFolder,
  testRunFolder,
  userEnvironment,
  writeFiles,
} from './cli.js';
import { home, startGitHub } from './github.js';
import { pooledShellCommand } from './pooled-shell-command.js';
import { makeRemote } from './remote.js';

function evaluate(expression, contexts, hasFailed = false) {
  const statuses = { success: !hasFailed, failure: hasFailed, cancelled: false, always: true };
  const functions = Object.entries(statuses).map(([name, value]) => ({
    ...{ name, minArgs: 0, maxArgs: 0 },
    call: () => new data.BooleanData(value),
  }));
  const tree = new Parser(new Lexer(expression).lex().tokens, Object.keys(contexts), functions).parse();
  const values = JSON.parse(JSON.stringify(contexts), data.reviver);
  const result = new Evaluator(tree, values, new Map(functions.map((each) => [each.name, each]))).evaluate();
  return JSON.parse(JSON.stringify(result, data.replacer));
}

const fillText = (text, contexts) =>
  String(text).replace(/\$\{\{(.*?)\}\}/gs, (_, inner) => evaluate(inner, contexts) ?? '');
const fill = (values = {}, contexts) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, fillText(value, contexts)]));
const unwrap = (expression) => expression.replace(/^\$\{\{(.*)\}\}$/s, '$1');

/** An `if` with no status function has an implied `success() &&`. */
function holds(condition = 'true', contexts, hasFailed) {
  const hasStatus = /\b(?:success|failure|cancelled|always)\(\)/.test(condition);
  return (hasStatus || !hasFailed) && Boolean(evaluate(unwrap(condition), contexts, hasFailed));
}

/** Each set of packages is installed once, as its lockfile says. Later jobs get a link to it. */
const sharedNpm = `#!/usr/bin/env bash
set -e
PATH=\${PATH#*"$(dirname "$0"):"}
[ "$1" = ci ] || exec npm "$@"
kept="${testRunFolder}/npm-ci-$({ cat package-lock.json; grep -c peerDependencies\\" package.json || true; } | cksum | tr ' ' -)"
if [ ! -d "$kept" ]; then
  npm "$@" --dry-run
  ${linkAllPackages}
  npm install --no-save "\${@:2}"
  mkdir "$kept.$$" && mv node_modules "$kept.$$" && mv "$kept.$$" "$kept"
fi
rm -rf node_modules && ln -s "$kept/node_modules" node_modules
`;

const standIns = {
  async 'actions/checkout'({ run, workspace, permissions }, { ref }) {
    await git(workspace, 'init', '--quiet');
    await git(workspace, 'remote', 'add', 'origin', pathToFileURL(run.remote.bare).href);
    await git(workspace, 'fetch', '--quiet', '--depth=1', 'origin', ref ?? run.sha);
    const branch = ref ?? /^refs\/heads\/(.*)/.exec(run.ref)?.[1];
    await git(workspace, 'checkout', '--quiet', ...(branch ? ['-B', branch] : []), 'FETCH_HEAD');
    if (permissions.contents !== 'write')
      await git(workspace, 'config', 'remote.origin.pushurl', 'read-only');
  },
  'actions/setup-node'({ temp, path }) {
    chmodSync(join(writeFiles(temp, { 'node/npm': sharedNpm }), 'node/npm'), 0o755);
    path.unshift(join(temp, 'node'), dirname(process.execPath));
  },
  'actions/cache'() {},
  'actions/upload-artifact'({ run, workspace }, { name, path, overwrite }) {
    const source = resolve(workspace, path);
    if (run.artifacts.has(name) && overwrite !== 'true') throw new Error(`${name} was uploaded before`);
    if (!existsSync(source)) return;
    run.artifacts.set(name, makeFolder());
    const inside = statSync(source).isFile() ? basename(source) : '';
    cpSync(source, join(run.artifacts.get(name), inside), { recursive: true });
  },
  'actions/download-artifact'({ run, workspace }, { name, pattern, path, ...more }) {
    const { artifacts } = more['run-id'] ? run.all[more['run-id'] - 1] : run;
    const names = name ? [name] : [...artifacts.keys()].filter((each) => picomatch.isMatch(each, pattern));
    for (const each of names) cpSync(artifacts.get(each), resolve(workspace, path), { recursive: true });
  },
};

async function runScript(job, step, contexts, env) {
  const files = { GITHUB_OUTPUT: '', GITHUB_ENV: '', GITHUB_PATH: '', GITHUB_STEP_SUMMARY: '' };
  const folder = makeFolder({ ...files, 'script.sh': fillText(step.run, contexts) });
  const paths = Object.fromEntries(Object.keys(files).map((name) => [name, join(folder, name)]));
  const { all, exitCode } = await execa(
    'bash',
    ['--noprofile', '--norc', '-e', ...(step.shell ? ['-o', 'pipefail'] : []), join(folder, 'script.sh')],
    {
      cwd: resolve(job.workspace, fillText(step['working-directory'] ?? '.', contexts)),
      env: { ...job.variables, ...env, ...paths, PATH: job.path.join(delimiter) },
      ...{ extendEnv: false, stdin: 'ignore', all: true, reject: false },
    },
  );
  const lines = (name) => readFileSync(paths[name], 'utf8').split('\n').filter(Boolean);
  const pairs = (name) => Object.fromEntries(lines(name).map((line) => line.split(/=(.*)/, 2)));
  job.log += `## ${step.name ?? step.run}\n${all}\n`;
  job.summary += readFileSync(paths.GITHUB_STEP_SUMMARY, 'utf8');
  job.path.unshift(...lines('GITHUB_PATH'));
  Object.assign(job.env, pairs('GITHUB_ENV'));
  return { hasFailed: exitCode !== 0, outputs: pairs('GITHUB_OUTPUT') };
}

async function runAction(job, { uses, with: given }, contexts, stepEnv) {
  const inputs = fill(given, contexts);
  if (!uses.startsWith('./')) return (await standIns[uses.split('@')[0]](job, inputs)) ?? { outputs: {} };
  const folder = join(job.workspace, uses);
  const action = parse(readFileSync(join(folder, 'action.yml'), 'utf8'));
  expectKnown(inputs, action.inputs);
  const defaults = Object.entries(action.inputs).map(([name, input]) => [name, input.default]);
  // A composite action sees neither secrets nor the results of other jobs.
  const { github, runner } = contexts;
  const inner = { github, runner, inputs: { ...fill(Object.fromEntries(defaults), contexts), ...inputs } };
  const { hasFailed, steps } = await runSteps(job, action.runs.steps, inner, {
    ...stepEnv,
    GITHUB_ACTION_PATH: folder,
  });
  const outputs = Object.entries(action.outputs).map(([name, { value }]) => [name, value]);
  return { hasFailed, outputs: fill(Object.fromEntries(outputs), { steps }) };
}

function expectKnown(inputs, declared) {
  const unknown = Object.keys(inputs).find((name) => !(name in declared));
  if (unknown) throw new Error(`The action has no input ${unknown}`);
}

async function runSteps(job, list, outer, outerEnv = {}) {
  const steps = {};
  let hasFailed = false;
  for (const step of list) {
    const contexts = { ...outer, steps, env: { ...job.env, ...outerEnv } };
    const stepEnv = { ...outerEnv, ...fill(step.env, contexts) };
    if (!holds(step.if, contexts, hasFailed)) continue;
    const result = await (step.uses
      ? runAction(job, step, contexts, stepEnv)
      : runScript(job, step, contexts, { ...job.env, ...stepEnv }));
    hasFailed ||= result.hasFailed;
    steps[step.id] = { outcome: result.hasFailed ? 'failure' : 'success', outputs: result.outputs };
  }
  return { hasFailed: Boolean(hasFailed), steps };
}

/** One job, in a clean checkout on a machine with nothing of Verdicts. */
async function runJob(run, definition, outer) {
  const permissions = run.isUntrusted
    ? { contents: 'read' }
    : (definition.permissions ?? run.workflow.permissions);
  const [workspace, temp] = [makeFolder(), writeFiles(run.temp, { 'event.json': JSON.stringify(run.event) })];
  const github = { ...outer.github, token: run.api.token(permissions) };
  const { PATH, ...machine } = userEnvironment();
  const variables = {
    ...{ ...machine, CI: 'true', GITHUB_ACTIONS: 'true', RUNNER_TEMP: temp, GITHUB_WORKSPACE: workspace },
    ...{ GITHUB_API_URL: run.api.url, GITHUB_EVENT_PATH: join(temp, 'event.json') },
  };
  for (const [name, value] of Object.entries(outer.github))
    if (name !== 'event') variables[`GITHUB_${name.toUpperCase()}`] = String(value);
  const job = { run, permissions, workspace, temp, variables, env: {}, path: [PATH], log: '', summary: '' };
  if (run.machine.installed) {
    // As after the action's first use in a job.
    job.env = { VERDICTS_HOME: makeFolder(), VERDICTS_BUILDS: 'true' };
    job.path.unshift(run.machine.installed);
  }
  const contexts = { ...outer, github, runner: { temp }, secrets: run.isUntrusted ? {} : run.secrets };
  const { hasFailed, steps } = await runSteps(job, definition.steps, contexts);
  const outputs = fill(definition.outputs, { steps });
  const left = join(makeFolder(), 'temp');
  renameSync(temp, left);
  return { ...job, temp: left, run: undefined, outputs, result: hasFailed ? 'failure' : 'success' };
}

/** Runs the jobs of a workflow. Those in `kept` stay as they are, unless a job that they need runs again. */
async function attempt(run, kept = {}) {
  const github = {
    ...{ repository: home.full_name, event_name: run.name, event: run.event, sha: run.sha, ref: run.ref },
    ...{ base_ref: run.event.pull_request?.base.ref ?? '', actor: run.actor ?? 'acme' },
    ...{ run_id: run.id, run_attempt: ++run.attempt },
  };
  const [finished, repeated] = [{}, new Set()];
  run.jobs = {};
  for (const [id, definition] of Object.entries(run.workflow.jobs)) {
    const needs = Object.fromEntries([definition.needs ?? []].flat().map((name) => [name, finished[name]]));
    const isAfterFailure = Object.values(needs).some(({ result }) => result !== 'success');
    finished[id] = { result: 'skipped', outputs: {} };
    if (!holds(definition.if, { github, needs }, isAfterFailure)) continue;
    const { include = [{}] } = definition.strategy
      ? evaluate(unwrap(definition.strategy.matrix), { needs })
      : {};
    const mayKeep = Object.keys(needs).every((name) => !repeated.has(name));
    const jobs = [];
    for (const matrix of include) {
      const name = fillText(definition.name ?? id, { matrix });
      if (!mayKeep || !kept[name]) repeated.add(id);
      run.jobs[name] = (mayKeep && kept[name]) || (await runJob(run, definition, { github, needs, matrix }));
      jobs.push(run.jobs[name]);
    }
    const { result, outputs } = jobs.find(({ result }) => result === 'failure') ?? jobs[0];
    finished[id] = { result, outputs };
  }
  run.results = Object.fromEntries(Object.entries(run.jobs).map(([name, { result }]) => [name, result]));
  run.log = Object.entries(run.jobs)
    .map(([name, { log }]) => `# ${name}\n${log}`)
    .join('\n');
  return run;
}

/** Puts the project in `root` on a mock GitHub. Each method causes an event, and gives the finished run. */
export async function hostOnGitHub(root, secrets = {}) {
  const [remote, api, all] = [await makeRemote(root), await startGitHub(), []];
  // Every job has it at one path, as on GitHub, so that Node's compile cache serves them all.
  const temp = join(makeFolder(), 'temp');
  const machine = {};
  const tip = () => git(remote.bare, 'rev-parse', 'main');

  async function trigger(file, name, details = {}) {
    const { sha = await tip(), ref = 'refs/heads/main' } = details;
    const workflow = parse(await remote.read(sha, `.github/workflows/${file}`));
    if (!(name in workflow.on)) throw new Error(`${file} does not run on ${name}`);
    const event = { repository: home, ...details.event };
    const shared = { remote, api, all, temp, machine, secrets, workflow };
    all.push({
      ...details,
      ...shared,
      id: all.length + 1,
      attempt: 0,
      name,
      event,
      sha,
      ref,
      artifacts: new Map(),
    });
    return attempt(all.at(-1));
  }

  return {
    remote,
    api,
    trigger,
    /** Until this test ends, jobs start with the command installed, and it runs in a process that has it loaded. */
    async preinstall() {
      machine.installed = await pooledShellCommand();
      onTestFinished(() => void delete machine.installed);
    },
    async push(files) {
      if (files) await commitAll(writeFiles(root, files));
      await git(root, 'push', '--quiet', 'origin', 'main');
      return trigger('verdicts.yml', 'push');
    },
    /** Also runs the review workflow that follows, which is the result's `review`. */
    async pullRequest(number, files, from = {}) {
      await git(root, 'switch', '--quiet', '--detach');
      const sha = await commitAll(writeFiles(root, files));
      const ref = `refs/pull/${number}/merge`;
      await git(root, 'push', '--quiet', 'origin', `HEAD:${ref}`);
      await git(root, 'switch', '--quiet', 'main');
      const pull = api.openPull(number, { ref: `topic-${number}`, sha, ...from });
      const actor = pull.user.login;
      const isUntrusted = pull.head.repo !== home || actor === 'dependabot[bot]';
      const event = { pull_request: pull };
      const run = await trigger('verdicts.yml', 'pull_request', { sha, ref, actor, isUntrusted, event });
      const conclusion = Object.values(run.results).includes('failure') ? 'failure' : 'success';
      const workflow_run = { ...api.addRun(run.id, pull), conclusion };
      run.review = await trigger('verdicts-review.yml', 'workflow_run', { event: { workflow_run } });
      return run;
    },
    /** Runs again the jobs whose result or name is given, and those that need them. */
    rerun: (run, which = 'failure') =>
      attempt(
        run,
        Object.fromEntries(
          Object.entries(run.jobs).filter(([name, { result }]) => ![name, result].includes(which)),
        ),
      ),
  };
}
