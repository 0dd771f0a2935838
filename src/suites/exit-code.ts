import { InputError } from '../util/problem.ts';
import type { Target } from '../model/target.ts';
import type { Format, SettingProblem } from './format.ts';
import { idleSettings } from './reading/settings.ts';

function validate(target: Target): SettingProblem[] {
  if (!target.checks) {
    const hint =
      'For example: checks: [{ id: health, title: It answers, command: curl --fail "$VERDICTS_URL" }]';
    return [{ key: 'format', message: 'the format exit-code needs `checks`', hint }];
  }
  const problems = idleSettings(target);
  const seen = new Set<string>();
  for (const { id, peer } of target.checks) {
    const refuse = (message: string, hint: string) => problems.push({ key: 'checks', message, hint });
    if (seen.has(id)) refuse(`two checks have the id "${id}"`, 'Rename one.');
    seen.add(id);
    if (!peer?.minVersion) continue;
    if (!peer.version) {
      refuse(
        `the \`minVersion\` of "${id}" has no effect without \`version\``,
        'Add a command that prints it.',
      );
    }
    if (!/^\d+(?:\.\d+)*$/.test(peer.minVersion)) {
      refuse(
        `the \`minVersion\` of "${id}" is "${peer.minVersion}"`,
        'Write numbers and dots, such as "3.5".',
      );
    }
  }
  return problems;
}

export default {
  read() {
    throw new InputError({
      message: 'the format exit-code has no files to read',
      hint: 'Its results come from `verdicts run`. To record them elsewhere, run it there and copy results/.',
    });
  },
  validate,
  catalog: ({ checks }) => checks?.map(({ id, group }) => ({ id, scored: true, group })),
} satisfies Format;
