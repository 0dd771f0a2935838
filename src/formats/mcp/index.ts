import type { Format } from '../format.ts';
import { catalog } from './catalog.ts';
import { interpret } from './interpret.ts';
import { suiteOf } from './suite.ts';
import { validate } from './validate.ts';

export default {
  read: async (paths, target) => (await import('./read.ts')).readResults(paths, target),
  validate,
  catalog,
  suite: suiteOf,
  interpret,
} satisfies Format;
