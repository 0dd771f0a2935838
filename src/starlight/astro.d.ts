declare module '*.astro' {
  const component: import('astro/runtime/server/index.js').AstroComponentFactory;
  export default component;
}

// These two are resolved by private/markdown-modules.ts.
declare module 'starlight-verdicts:astro-markdown' {
  export { createSatteriMarkdownProcessor } from '@astrojs/markdown-satteri';
}

declare module 'starlight-verdicts:starlight-markdown' {
  import type { HastPluginDefinition, MdastPluginDefinition } from 'satteri';

  export function satteriDirectivesRestoration(): MdastPluginDefinition;
  export function starlightSatteriPlugins(options: object): {
    mdastPlugins: MdastPluginDefinition[];
    hastPlugins: HastPluginDefinition[];
  };
}
