import { targetSettingsSchema, type Target } from '../../model/target.ts';
import type { SettingProblem } from '../format.ts';

const remedies: Record<string, string> = {
  headers: 'Pass the value to the command in `env`.',
  baseline: 'List known failures in content/baseline.yaml.',
  retries: 'Use the runner’s own retries: JUnit and CTRF reports of them are read.',
};

const defaults = targetSettingsSchema.shape.timeouts.parse({});

/** Refuses those of the keys that the target sets. `why` continues the sentence that starts with the key's name. */
export function refuseSettings<Own extends Target>(
  target: Own,
  keys: NoInfer<keyof Own & string>[],
  why: string,
  hint?: string,
): SettingProblem[] {
  return keys
    .filter((key) => target[key])
    .map((key) => ({ key, message: `\`${key}\` ${why}`, hint: hint ?? remedies[key] ?? 'Remove it.' }));
}

const noEffect = (key: string, part: string, because: string): SettingProblem => ({
  key,
  message: `\`${key}.${part}\` has no effect ${because}`,
  hint: 'Remove it.',
});

function refuseTimeout(target: Target, limit: keyof Target['timeouts'], because: string): SettingProblem[] {
  return target.timeouts[limit] === defaults[limit] ? [] : [noEffect('timeouts', limit, because)];
}

/** The settings that would have no effect where the user's own commands do the testing. */
export function refuseUnusedCommandSettings(target: Target): SettingProblem[] {
  const here = `on the format ${target.format}`;
  return [
    ...refuseSettings(target, ['headers', 'baseline', 'gateUnscored'], `has no effect ${here}`),
    ...(target.suite?.path ? [noEffect('suite', 'path', here)] : []),
    ...(target.start ? [] : refuseSettings(target, ['args'], 'has no effect without `start`')),
    ...(target.start || target.url ? [] : refuseTimeout(target, 'start', 'without `start` or `url`')),
  ];
}

/** The settings that would have no effect where one `command` writes a report, or reports are ingested. */
export function refuseUnusedSettings(target: Target): SettingProblem[] {
  const problems = [
    ...refuseUnusedCommandSettings(target),
    ...refuseSettings(target, ['retries'], `has no effect on the format ${target.format}`),
    ...refuseTimeout(target, 'scenario', 'on one command, which `timeouts.run` limits'),
  ];
  if (target.command) return problems;
  return [
    ...problems,
    ...refuseSettings(target, ['start', 'url', 'env', 'cwd'], 'has no effect without `command`'),
    ...refuseTimeout(target, 'run', 'without `command`'),
  ];
}
