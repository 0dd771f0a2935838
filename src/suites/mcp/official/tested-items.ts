import type { ItemKind, ItemTest } from '../../../model/interface.ts';
import { fitsTemplate } from '../connection/profile.ts';
import type { Observations } from '../observations.ts';

/** The scenario that tests each capability. */
const scenarioOfCapability = new Map([
  ['tools', 'tools-list'],
  ['prompts', 'prompts-list'],
  ['resources', 'resources-list'],
  ['resources.subscribe', 'resources-subscribe'],
  ['logging', 'logging-set-level'],
  ['completions', 'completion-complete'],
]);

const methodOf: Partial<Record<ItemKind, string>> = {
  tool: 'tools/call',
  prompt: 'prompts/get',
  resource: 'resources/read',
  template: 'resources/read',
};

/** The scenarios in which the witness saw the suite use an item. */
export function testsOf(observations: Observations | undefined, kind: ItemKind, name: string): ItemTest[] {
  if (observations?.role !== 'server') return [];
  const fits = (asked = '') => (kind === 'template' ? fitsTemplate(name, asked) : asked === name);
  return Object.entries(observations.scenarios).flatMap(([scenario, { requests }]) => {
    const isUsed =
      kind === 'capability'
        ? scenario === scenarioOfCapability.get(name)
        : requests.some(
            (each) => each.method === methodOf[kind] && each.answer !== 'held' && fits(each.name),
          );
    return isUsed ? { scenario, used: true as const } : [];
  });
}
