import { z } from 'zod';
import { text, webUrl } from '../model/fields.ts';
import { fits } from '../util/pattern.ts';
import { InputError, suggest } from '../util/problem.ts';
import type { Target } from '../model/target.ts';
import type { Format, SettingProblem } from './format.ts';
import { refuseUnusedCommandSettings, refuseSettings } from './reading/settings.ts';
import type { Setup } from './setup.ts';

const commandCheckSchema = z.strictObject({
  id: text,
  title: text.describe('What is checked.'),
  group: text.optional().describe('The area that it is listed under.'),
  url: webUrl.optional().describe('Where the specification states it.'),
  groupUrl: webUrl.optional().describe('The same for its area.'),
  command: text.describe('Exit status 0 passes.'),
  peer: z
    .strictObject({
      name: text,
      version: text.optional().describe('A command that prints the peer’s version.'),
      minVersion: text.optional().describe('The oldest version that can run this check.'),
    })
    .optional()
    .describe('The foreign program that the command drives.'),
  precondition: text.optional().describe('A command that must exit 0 for the check to run.'),
});

const settings = z.object({
  checks: z.array(commandCheckSchema).min(1).optional().describe('The commands of the `exit-code` format.'),
});

export type CommandCheck = z.output<typeof commandCheckSchema>;
export type CheckSettings = z.output<typeof settings>;

function validate(target: Target & CheckSettings): SettingProblem[] {
  if (!target.checks) {
    const hint =
      'For example: checks: [{ id: health, title: It answers, command: curl --fail "$VERDICTS_URL" }]';
    return [{ key: 'format', message: 'the format exit-code needs `checks`', hint }];
  }
  const problems = [
    ...refuseUnusedCommandSettings(target),
    ...refuseSettings(target, ['command'], 'has no effect beside `checks`'),
  ];
  const ids = target.checks.map(({ id }) => id);
  for (const pattern of target.scenarios ?? []) {
    if (ids.some((id) => fits(pattern, id))) continue;
    problems.push({
      key: 'scenarios',
      message: `"${pattern}" matches no check`,
      hint: suggest(pattern, ids),
    });
  }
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

const setup: Setup = {
  questions: [{ key: 'command', message: 'Which command checks it?', placeholder: 'make interop' }],
  draft({ command, ...given }) {
    if (!command)
      throw new InputError({
        message: 'the format exit-code needs `--command`',
        hint: 'Its exit status is the result.',
      });
    return {
      targets: { checks: { ...given, checks: [{ id: 'main', title: 'The command exits 0', command }] } },
    };
  },
};

const loadRunner = () => import('./commands/checks.ts');

export default {
  settings,
  canRunOne: true,
  commands: ({ checks = [] }) =>
    checks.flatMap(({ command, precondition = [], peer }) =>
      [command, precondition, peer?.version ?? []].flat(),
    ),
  run: async (context) => (await loadRunner()).runChecks(context),
  read() {
    throw new InputError({
      message: 'the format exit-code has no files to read',
      hint: 'Its results come from `verdicts run`. To record them elsewhere, run it there and copy results/.',
    });
  },
  validate,
  catalog: ({ checks, scenarios = ['*'] }) =>
    checks
      ?.filter(({ id }) => scenarios.some((pattern) => fits(pattern, id)))
      .map(({ id, title, group, url, groupUrl, peer }) => ({
        id,
        scored: true,
        title,
        group,
        url,
        groupUrl,
        peer: peer && { name: peer.name },
      })),
  setup: () => setup,
} satisfies Format<CheckSettings>;
