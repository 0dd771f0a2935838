import GithubSlugger from 'github-slugger';
import type { RootContent } from 'mdast';
import { toString } from 'mdast-util-to-string';
import { toHtml } from '../document/html.ts';
import { toMarkdown } from '../document/markdown.ts';
import { styled } from '../document/nodes.ts';
import { mirrorHref, nthName, pageHref, slugOf } from '../links.ts';
import { memo, once } from '../memo.ts';
import type { GeneratedPage, ViewContext } from '../types.ts';
import { planPages, type PagePlan } from './plan.ts';
import { fillTemplate } from './template.ts';

type Headings = ReturnType<GeneratedPage['render']>['headings'];

/** Gives an id to each heading of a section, and lists them. */
function outline(nodes: RootContent[], slugger = new GithubSlugger()): Headings {
  return nodes.flatMap((node): Headings => {
    if (node.type === 'box')
      return node.data?.attributes?.['data-rows'] || node.data?.tag === 'details'
        ? []
        : outline(node.children, slugger);
    if (node.type !== 'heading') return [];
    // A figure after a separator changes from run to run, and an anchor should not.
    const end = node.children.findIndex(({ type }) => type === 'separator');
    const text = toString(end < 0 ? node.children : node.children.slice(0, end));
    const slug = slugger.slug(text) || slugger.slug('section');
    styled(node, { id: slug });
    return [{ depth: node.depth, slug, text }];
  });
}

const mirrorsByHref = memo(
  (context: ViewContext) =>
    new Map(
      generatedPages(context).map(({ slug }) => [
        pageHref(context.address, slug),
        mirrorHref(context.address, slug),
      ]),
    ),
);

/** In a mirror, a link to a page leads to its mirror. One to an anchor stays, since only HTML has the anchor. */
export const toMirror = (context: ViewContext) => (url: string) => mirrorsByHref(context).get(url) ?? url;

function generatedPage(context: ViewContext, plan: PagePlan, page: number): GeneratedPage {
  const name = nthName(plan.name, page);
  const body = once(() => {
    const template = (page > 1 && plan.continuation) || plan.template;
    const nodes = fillTemplate(context, template, { target: plan.target ?? '', page: String(page) });
    const headings = outline(nodes);
    return { headings, html: toHtml(nodes), markdown: toMarkdown(nodes, { resolve: toMirror(context) }) };
  });
  const isFirst = page === 1;
  return {
    name,
    slug: slugOf(context.address, name),
    title: isFirst ? plan.title : `${plan.title}, page ${page}`,
    description: isFirst ? plan.description : `Page ${page} of ${plan.pages} of “${plan.title}”.`,
    sidebar: isFirst ? plan.sidebar : undefined,
    wide: plan.wide,
    searchable: isFirst || plan.indexesAll,
    continues: !isFirst,
    render: body,
    markdown: () => body().markdown,
  };
}

export const generatedPages = memo((context: ViewContext): GeneratedPage[] =>
  planPages(context).flatMap((plan) =>
    Array.from({ length: plan.pages }, (_, index) => generatedPage(context, plan, index + 1)),
  ),
);
