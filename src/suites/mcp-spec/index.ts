import { createRequire } from 'node:module';
import { InputError } from '../../util/problem.ts';
import type { Format } from '../format.ts';
import { settings, validate, type SpecSettings } from './settings.ts';

const loadRunner = () => import('./run.ts');
const loadSetup = () => import('./setup.ts');
const { version } = createRequire(import.meta.url)('../../../package.json') as { version: string };

export default {
  settings,
  commands: ({ stdio }) => [stdio],
  validate,
  canRunOne: true,
  run: async (context) => (await loadRunner()).runSpec(context),
  read() {
    throw new InputError({
      message: 'the format mcp-spec has no files to read',
      hint: 'Its results come from `verdicts run`. To record them elsewhere, run it there and copy results/.',
    });
  },
  setup: async () => (await loadSetup()).default,
  suite: () => ({ name: 'Verdicts’ own MCP checks (mcp-spec)', version }),
} satisfies Format<SpecSettings>;
