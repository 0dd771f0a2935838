import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { docsSchema } from '@astrojs/starlight/schema';
import { defineCollection } from 'astro/content/config';
import { verdictsLoader } from '../docs-loader.ts';
import { shared, sharedKey } from '../shared.ts';
import { standaloneConfig } from './config.ts';
import { peerFolders } from './packages.ts';

/** Makes the empty folder `scratch` an Astro project for the Verdicts project in `root`. */
export function scaffold(root: string, scratch: string, isDev: boolean): void {
  mkdirSync(join(scratch, 'node_modules/@astrojs'), { recursive: true });
  for (const [name, folder] of peerFolders) {
    symlinkSync(folder, join(scratch, 'node_modules', name), 'junction');
  }
  mkdirSync(join(scratch, 'src'));
  shared.standalone = {
    config: () => standaloneConfig(root, scratch, isDev),
    collections: { docs: defineCollection({ loader: verdictsLoader(), schema: docsSchema() }) },
  };
  const standalone = `globalThis[Symbol.for('${sharedKey}')].standalone`;
  const files = {
    // These two keep Astro from reading those of the folders above.
    'package.json': '{ "type": "module" }',
    'tsconfig.json': '{}',
    'astro.config.mjs': `export default await ${standalone}.config();`,
    'src/content.config.ts': `export const { collections } = ${standalone};`,
  };
  for (const [path, text] of Object.entries(files)) writeFileSync(join(scratch, path), text);
}
