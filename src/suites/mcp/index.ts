import type { Format } from '../format.ts';
import { catalog } from './catalog.ts';
import { loadExpectedFailures } from './expected-failures.ts';
import { suiteOf } from './package.ts';
import { interpret } from './rules/interpret.ts';
import { settings, validate, type McpSettings } from './settings.ts';

const loadReader = () => import('./read.ts');
const loadRunner = () => import('./official/index.ts');

export default {
  settings,
  commands: ({ stdio }) => [stdio],
  validate,
  read: async (paths, target) => (await loadReader()).readResults(paths, target),
  run: async (context) => (await loadRunner()).runMcp(context),
  canRunOne: true,
  // The suite runs a client's scenarios on every core, and times one of them.
  needsMachine: ({ role }) => role === 'client',
  catalog,
  suite: suiteOf,
  interpret,
  // The suite's list of scenarios shows what a run lacks.
  exitStatuses: () => 'any',
  readBaseline: loadExpectedFailures,
} satisfies Format<McpSettings>;
