import { z } from 'zod';
import { text } from '../../model/fields.ts';
import { InputError } from '../../util/problem.ts';
import type { Format, SettingProblem } from '../format.ts';
import { refuseSettings } from '../reading/settings.ts';

const settings = z.object({
  from: text.optional().describe('The URL or path of another Verdicts site’s status.json.'),
  target: text.optional().describe('The id of the target to import from that site.'),
});

export type ImportSettings = z.output<typeof settings>;

/** The ids of the scenarios that the other site does not score. */
const observationsSchema = z.object({ unscored: z.array(z.string()) });

const hint = 'For example: { format: verdicts, from: https://acme.example/status.json, target: server }';

const fetching = () => import('./fetch.ts');

/** One target of somebody else's site, as that site reports it. */
export default {
  settings,
  imports: true,
  validate(target) {
    const problems: SettingProblem[] = refuseSettings(
      target,
      [
        'command',
        'start',
        'url',
        'args',
        'env',
        'cwd',
        'headers',
        'retries',
        'sources',
        'baseline',
        'control',
      ],
      'on results that another site reports',
    );
    for (const key of ['from', 'target'] as const) {
      if (!target[key])
        problems.push({ key: 'format', message: `the format verdicts needs \`${key}\``, hint });
    }
    return problems;
  },
  run: async (context) => (await fetching()).importTarget(context),
  read() {
    throw new InputError({
      message: 'the format verdicts has no files to ingest',
      hint: 'Set the target’s `from` to the path of the status.json, and use `verdicts run`.',
    });
  },
  interpret({ scenarios, observations }) {
    const unscored = new Set(observationsSchema.safeParse(observations).data?.unscored);
    return scenarios.map((scenario) =>
      unscored.has(scenario.id) ? { ...scenario, scored: false } : scenario,
    );
  },
} satisfies Format<ImportSettings>;
