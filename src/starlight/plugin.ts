import { createRequire } from 'node:module';
import type { StarlightPlugin } from '@astrojs/starlight/types';
import type { VerdictsOptions } from './options.ts';
import { ownFile } from '../util/own-file.ts';
import type * as Setup from './setup.ts';

/**
 * The Starlight plugin. It publishes the verdicts of the project in `verdicts.yaml`, and needs
 * `verdictsLoader()` from `starlight-verdicts/loaders` in the `docs` collection.
 */
export function verdicts(options: VerdictsOptions = {}): StarlightPlugin {
  return {
    name: 'starlight-verdicts',
    hooks: {
      'config:setup'(hook) {
        // Vite may have loaded the config, with a runner that is closed by now. Node's own loader still works.
        const { setup } = createRequire(import.meta.url)(ownFile('starlight/setup.ts')) as typeof Setup;
        return hook.command === 'preview' ? undefined : setup(hook, options);
      },
    },
  };
}
