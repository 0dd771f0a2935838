export { directiveNames, expandDirective } from './directives/expand.ts';
export { isDirective, readDirective } from './directives/parse.ts';
export { toHtml } from './document/html.ts';
export { toMarkdown } from './document/markdown.ts';
export { scenarioHref } from './evidence/layout.ts';
export { siteFiles } from './files/index.ts';
export { mirrorHref, pageHref } from './links.ts';
export { generatedPages } from './pages/generated.ts';
export { mirrorOf } from './pages/mirror.ts';
