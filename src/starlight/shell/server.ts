// The entry of the compiled shell. Only Vite can load this file: everything else uses it through `openShell`.
export { parseFrontmatter } from 'astro/markdown';

// Each is large, and a thread may need only one of them.
export const loadLayout = () => import('./layout.ts');
export const loadSchema = () => import('./schema.ts');
export const loadMarkdown = () => import('../private/starlight-markdown.ts');
