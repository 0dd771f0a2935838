import { InputError } from '../util/problem.ts';
import type { RunContext } from '../process/runner.ts';
import { addSecret, variableReference, type Secrets } from './redact/secrets.ts';

type Variables = Record<string, string | null | undefined>;

/** What a runner gets. `own` holds the variables that Verdicts gives to each command of the run. */
export function createContext(
  base: Pick<RunContext, 'project' | 'target' | 'scratch' | 'signal' | 'progress' | 'scenario' | 'isTrial'>,
  secrets: Secrets,
  own: Record<string, string>,
): RunContext {
  const { id, env = {} } = base.target;

  function fill(template: string, lookUp: (name: string) => Variables[string]): string {
    return template.replace(variableReference, (_, name: string) => {
      // CI systems give an absent secret as empty text.
      const value = lookUp(name);
      if (value) return value;
      throw new InputError({
        file: 'verdicts.yaml',
        message: `target "${id}" uses \${${name}}, which is ${value === '' ? 'empty' : 'not set'}`,
        hint: `Set ${name} in the environment.`,
      });
    });
  }
  const outer = (extra: Variables) => (name: string) => extra[name] ?? own[name] ?? process.env[name];
  const setting = (value: string | null | undefined, extra: Variables) => value && fill(value, outer(extra));

  return {
    ...base,
    addSecret: (value) => addSecret(secrets, value),
    interpolate: (template, extra = {}) =>
      fill(
        template,
        (name) => extra[name] ?? (Object.hasOwn(env, name) ? setting(env[name], extra) : outer(extra)(name)),
      ),
    environment(extra = {}) {
      const set = Object.entries(env).map(([name, value]) => [name, setting(value, extra)] as const);
      const all: Variables = { ...process.env, ...own, ...extra, ...Object.fromEntries(set) };
      return Object.fromEntries(
        Object.entries(all).filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
      );
    },
  };
}
