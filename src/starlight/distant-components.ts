import { existsSync } from 'node:fs';
import type { VitePlugin } from './vite.ts';

/**
 * Astro takes a component's path for one inside the project unless the two share a top folder, which a
 * package in /usr and a project in /home do not. Vite's `/@fs` prefix tells it that the path is absolute.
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
