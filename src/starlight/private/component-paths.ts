import { existsSync } from 'node:fs';
import type { VitePlugin } from '../shared.ts';

/**
 * Lets Astro compile components that are installed far from the project, as with a package in /usr and a
 * project in /home. Astro takes such a path to be inside the project and has no setting to say otherwise, so
 * this calls its own `astro:build` Vite plugin with the `/@fs` prefix, which marks a path as absolute.
 * Tested by every build whose temporary folder and checkout have different top folders.
 */
export function distantComponents(): VitePlugin {
  return {
    name: 'starlight-verdicts:distant-components',
    load: {
      order: 'pre',
      filter: { id: /^\/.*\.astro\?(?:.*&)?astro&/ },
      handler(id, options) {
        const load = this.environment.plugins.find(({ name }) => name === 'astro:build')?.load;
        if (typeof load !== 'object' || !existsSync(id.slice(0, id.lastIndexOf('?')))) return undefined;
        return load.handler.call(this, `/@fs${id}`, options);
      },
    },
  };
}
