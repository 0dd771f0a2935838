import type { Format } from '../format.ts';
import { catalog } from './catalog.ts';
import { loadExpectedFailures } from './expected-failures.ts';
import { suiteOf } from './package.ts';
import { interpret } from './rules/interpret.ts';
import { settings, validate, type McpSettings } from './settings.ts';

const loadReader = () => import('./read.ts');
const loadRunner = () => import('./official/index.ts');
const loadSetup = () => import('./setup.ts');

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
  // Under `run` any exit status is fine, because the runner itself records the scenarios that did not run.
  exitStatuses: (_, { origin }) => (origin === 'run' ? 'any' : [1]),
  readBaseline: loadExpectedFailures,
  setup: async () => (await loadSetup()).default,
} satisfies Format<McpSettings>;
