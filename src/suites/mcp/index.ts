import type { Format } from '../format.ts';
import { catalog } from './catalog.ts';
import { interpret } from './interpret.ts';
import { suiteOf } from './suite.ts';
import { validate } from './validate.ts';

const read: Format['read'] = async (paths, target) => (await import('./read.ts')).readResults(paths, target);

export default {
  read,
  validate,
  catalog,
  suite: suiteOf,
  interpret,
} satisfies Format;
