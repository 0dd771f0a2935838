import { targetSettingsSchema, type Target } from '../../model/target.ts';
import type { SettingProblem } from '../format.ts';

const owners = {
  stdio: 'mcp',
  headers: 'mcp',
  witness: 'mcp',
  allowTools: 'mcp',
  baseline: 'mcp',
  gateUnscored: 'mcp',
  retries: 'mcp or exit-code',
  mapping: 'json',
  checks: 'exit-code',
} as const;

const remedies: Partial<Record<keyof Target, string>> = {
  headers: 'Pass the value to the command in `env`.',
  baseline: 'List known failures in content/baseline.yaml.',
  retries: 'Use the runner’s own retries: JUnit and CTRF reports of them are read.',
};

/** The settings that would have no effect on a target of a format other than MCP. */
export function idleSettings(target: Target): SettingProblem[] {
  const { format } = target;
  const defaults: Partial<Target> = targetSettingsSchema
    .pick({ witness: true, retries: true, gateUnscored: true, timeouts: true })
    .parse({});
  const problems: SettingProblem[] = [];
  function refuse(key: keyof Target, because: string, name: string = key) {
    problems.push({
      key,
      message: `\`${name}\` has no effect ${because}`,
      hint: remedies[key] ?? 'Remove it.',
    });
  }

  for (const [key, owner] of Object.entries(owners) as [keyof typeof owners, string][]) {
    if (target[key] === defaults[key] || owner.split(' ').includes(format)) continue;
    refuse(key, `on the format ${format}, only on ${owner}`);
  }
  if (target.suite?.path) refuse('suite', `on the format ${format}, only on mcp`, 'suite.path');
  if (target.args && !target.start) refuse('args', 'without `start`');

  const isSet = (limit: keyof Target['timeouts']) => target.timeouts[limit] !== defaults.timeouts?.[limit];
  if (isSet('start') && !target.start && !target.url)
    refuse('timeouts', 'without `start` or `url`', 'timeouts.start');
  if (format === 'exit-code') {
    for (const key of ['command', 'scenarios'] as const) if (target[key]) refuse(key, 'beside `checks`');
    return problems;
  }
  if (isSet('scenario'))
    refuse('timeouts', 'on one command, which `timeouts.run` limits', 'timeouts.scenario');
  if (target.command) return problems;
  for (const key of ['start', 'url', 'env', 'cwd'] as const)
    if (target[key]) refuse(key, 'without `command`');
  if (isSet('run')) refuse('timeouts', 'without `command`', 'timeouts.run');
  return problems;
}
