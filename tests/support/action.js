import { chmodSync, cpSync, existsSync, readFileSync, statSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { execa } from 'execa';
import picomatch from 'picomatch';
import { parse } from 'yaml';
import { cliPath, makeFolder, repository } from './cli.js';

const action = parse(readFileSync(join(repository, 'action.yml'), 'utf8'));

/** The action's expressions are JavaScript, but for hyphens in names and reading from nothing. */
function evaluate(expression, contexts) {
  const code = expression.replace(/'[^']*'|\.([\w-]+)/g, (all, name) => (name ? `?.['${name}']` : all));
  return new Function('fromJSON', ...Object.keys(contexts), `return ${code}`)(
    JSON.parse,
    ...Object.values(contexts),
  );
}

function fill(values, contexts) {
  const filled = (value) =>
    String(value).replace(/\$\{\{(.*?)\}\}/g, (_, inner) => evaluate(inner, contexts) ?? '');
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, filled(value)]));
}

function moveArtifacts(uses, { name, pattern, path }, workspace, artifacts) {
  const place = resolve(workspace, path);
  if (uses.startsWith('actions/upload-artifact@')) {
    if (!existsSync(place)) return;
    artifacts.set(name, makeFolder());
    cpSync(place, join(artifacts.get(name), statSync(place).isFile() ? basename(place) : ''), {
      recursive: true,
    });
  } else if (uses.startsWith('actions/download-artifact@')) {
    const names = name ? [name] : [...artifacts.keys()].filter((each) => picomatch(pattern)(each));
    for (const each of names) cpSync(artifacts.get(each), place, { recursive: true });
  }
}

/**
 * A job that runs the scripts of action.yml in bash, with this checkout's command already installed.
 * `artifacts` is the workflow run's store. Gives a function that takes the action's inputs.
 */
export function startJob(workspace, { github, artifacts, env: more }) {
  const temp = makeFolder({
    'verdicts/bin/verdicts': `#!/bin/sh\nexec "${process.execPath}" "${cliPath}" "$@"\n`,
    output: '',
    summary: '',
  });
  chmodSync(join(temp, 'verdicts/bin/verdicts'), 0o755);
  const env = {
    ...{ RUNNER_TEMP: temp, VERDICTS_HOME: join(temp, 'verdicts'), GITHUB_REPOSITORY: github.repository },
    ...{
      GITHUB_OUTPUT: join(temp, 'output'),
      GITHUB_STEP_SUMMARY: join(temp, 'summary'),
      GITHUB_BASE_REF: 'main',
    },
    PATH: join(temp, 'verdicts/bin') + delimiter + process.env.PATH,
    ...more,
  };
  return async (given) => {
    const defaults = Object.fromEntries(
      Object.entries(action.inputs).map(([name, input]) => [name, input.default]),
    );
    const contexts = { github, env, runner: { temp }, inputs: { ...fill(defaults, { github }), ...given } };
    for (const step of action.runs.steps) {
      if (step.if && !evaluate(step.if, contexts)) continue;
      if (step.uses) moveArtifacts(step.uses, fill(step.with, contexts), workspace, artifacts);
      else {
        const options = {
          cwd: workspace,
          env: { ...env, ...fill(step.env ?? {}, contexts) },
          stdin: 'ignore',
        };
        await execa('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], options);
      }
    }
    const read = (name) => readFileSync(join(temp, name), 'utf8');
    return { plan: /^plan=(.*)/.exec(read('output'))?.[1], summary: read('summary') };
  };
}
