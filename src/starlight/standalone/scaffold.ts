import { existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shared, sharedKey, type Scaffolded, type VitePlugin } from '../shared.ts';

export const peers = ['astro', '@astrojs/starlight'];

/** Where the Astro or Starlight that was installed with this package is. Each has its entry in `dist/`. */
export const peerFolder = (name: string): string => realpathSync(new URL('..', import.meta.resolve(name)));

/** Makes the empty folder `scratch` an Astro project, whose two config files export what they are given here. */
export function scaffold(scratch: string, exported: Scaffolded): void {
  mkdirSync(join(scratch, 'node_modules/@astrojs'), { recursive: true });
  for (const name of peers) symlinkSync(peerFolder(name), join(scratch, 'node_modules', name), 'junction');
  mkdirSync(join(scratch, 'src'));
  shared.scaffolded = exported;
  const scaffolded = `globalThis[Symbol.for('${sharedKey}')].scaffolded`;
  const files = {
    // Without these two, Astro would read the package.json and tsconfig.json of a folder above.
    'package.json': '{ "type": "module" }',
    'tsconfig.json': '{}',
    'astro.config.mjs': `export default await ${scaffolded}.config();`,
    'src/content.config.ts': `export const { collections } = ${scaffolded};`,
  };
  for (const [path, text] of Object.entries(files)) writeFileSync(join(scratch, path), text);
}

/** Adds each file that Vite loads to `inputs`, other than those of packages and of the scaffold. */
export function recordInputs(inputs: Set<string>): VitePlugin {
  let root = '';
  return {
    name: 'starlight-verdicts:inputs',
    configResolved: (config) => void (root = config.root),
    buildEnd() {
      for (const id of this.getModuleIds()) {
        const [path = ''] = id.split('?');
        if (!/\0|\/node_modules\//.test(id) && !path.startsWith(root) && existsSync(path)) inputs.add(path);
      }
    },
  };
}
