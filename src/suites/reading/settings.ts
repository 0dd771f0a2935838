import { targetSettingsSchema, type Target } from '../../model/target.ts';
import type { SettingProblem } from '../format.ts';

const remedies: Partial<Record<keyof Target, string>> = {
  headers: 'Pass the value to the command in `env`.',
  baseline: 'List known failures in content/baseline.yaml.',
  retries: 'Use the runner’s own retries: JUnit and CTRF reports of them are read.',
};

const defaults = targetSettingsSchema.shape.timeouts.parse({});

function noEffect(key: keyof Target, because: string, name: string = key): SettingProblem {
  return { key, message: `\`${name}\` has no effect ${because}`, hint: remedies[key] ?? 'Remove it.' };
}

/** Refuses those of the keys that the target sets. `because` ends the sentence "… has no effect". */
export function refuseSettings(target: Target, keys: (keyof Target)[], because: string): SettingProblem[] {
  return keys.filter((key) => target[key]).map((key) => noEffect(key, because));
}

function refuseTimeout(target: Target, limit: keyof Target['timeouts'], because: string): SettingProblem[] {
  return target.timeouts[limit] === defaults[limit]
    ? []
    : [noEffect('timeouts', because, `timeouts.${limit}`)];
}

/** The settings that would have no effect where the user's own commands do the testing. */
export function refuseUnusedCommandSettings(target: Target): SettingProblem[] {
  const here = `on the format ${target.format}`;
  return [
    ...refuseSettings(target, ['headers', 'baseline', 'gateUnscored'], here),
    ...(target.suite?.path ? [noEffect('suite', here, 'suite.path')] : []),
    ...(target.start ? [] : refuseSettings(target, ['args'], 'without `start`')),
    ...(target.start || target.url ? [] : refuseTimeout(target, 'start', 'without `start` or `url`')),
  ];
}

/** The settings that would have no effect where one `command` writes a report, or reports are ingested. */
export function refuseUnusedSettings(target: Target): SettingProblem[] {
  const problems = [
    ...refuseUnusedCommandSettings(target),
    ...refuseSettings(target, ['retries'], `on the format ${target.format}`),
    ...refuseTimeout(target, 'scenario', 'on one command, which `timeouts.run` limits'),
  ];
  if (target.command) return problems;
  return [
    ...problems,
    ...refuseSettings(target, ['start', 'url', 'env', 'cwd'], 'without `command`'),
    ...refuseTimeout(target, 'run', 'without `command`'),
  ];
}
