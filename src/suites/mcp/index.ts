import type { Format } from '../format.ts';
import { catalog } from './catalog.ts';
import { loadExpectedFailures } from './expected-failures.ts';
import { interpret } from './interpret.ts';
import { settings, validate, type McpSettings } from './settings.ts';
import { suiteOf } from './suite.ts';

export default {
  settings,
  commands: ({ stdio }) => [stdio],
  validate,
  read: async (paths, target) => (await import('./read.ts')).readResults(paths, target),
  run: async (context) => (await import('./official/index.ts')).runMcp(context),
  catalog,
  suite: suiteOf,
  interpret,
  readBaseline: loadExpectedFailures,
} satisfies Format<McpSettings>;
