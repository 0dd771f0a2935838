import { z } from 'zod';
import { text } from '../../model/fields.ts';
import { sinceSchema } from '../../model/release.ts';
import { InputError } from '../../util/problem.ts';
import type { Format, SettingProblem } from '../format.ts';
import { refuseSettings } from '../reading/settings.ts';

const settings = z.object({
  from: text.optional().describe('The URL or path of another Verdicts site’s status.json.'),
  target: text.optional().describe('The id of the target to import from that site.'),
});

export type ImportSettings = z.output<typeof settings>;

/** What the other site says of its scenarios, by id, beyond their results. */
const observationsSchema = z.object({
  unscored: z.array(z.string()),
  since: z.array(z.object({ id: z.string(), since: sinceSchema })).catch([]),
});

const hint = 'For example: { format: verdicts, from: https://acme.example/status.json, target: server }';

const loadImporter = () => import('./fetch.ts');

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
      'has no effect on results that another site reports',
    );
    for (const key of ['from', 'target'] as const) {
      if (!target[key])
        problems.push({ key: 'format', message: `the format verdicts needs \`${key}\``, hint });
    }
    return problems;
  },
  run: async (context) => (await loadImporter()).importTarget(context),
  read() {
    throw new InputError({
      message: 'the format verdicts has no files to ingest',
      hint: 'Set the target’s `from` to the path of the status.json, and use `verdicts run`.',
    });
  },
  interpret({ scenarios, observations }) {
    const said = observationsSchema.safeParse(observations).data;
    const unscored = new Set(said?.unscored);
    const sinces = new Map(said?.since.map(({ id, since }) => [id, since]));
    return scenarios.map((each) => ({ ...each, scored: !unscored.has(each.id), since: sinces.get(each.id) }));
  },
} satisfies Format<ImportSettings>;
