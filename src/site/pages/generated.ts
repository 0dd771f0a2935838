import GithubSlugger from 'github-slugger';
import type { RootContent } from 'mdast';
import { toString } from 'mdast-util-to-string';
import { memo } from '../../util/memo.ts';
import { toHtml } from '../document/html.ts';
import { toMarkdown } from '../document/markdown.ts';
import { box, link, paragraph, styled } from '../document/nodes.ts';
import { mirrorHref, nthName, pageHref, slugOf } from '../links.ts';
import type { GeneratedPage, ViewContext } from '../types.ts';
import { planPages, type PagePlan } from './plan.ts';
import { fillTemplate } from './template.ts';

type Headings = ReturnType<GeneratedPage['render']>['headings'];

/** Gives each section heading an id, and returns the table of contents. */
function outline(nodes: RootContent[], slugger = new GithubSlugger()): Headings {
  return nodes.flatMap((node): Headings => {
    if (node.type === 'box')
      return node.data?.attributes?.['data-rows'] || node.data?.tag === 'details'
        ? []
        : outline(node.children, slugger);
    if (node.type !== 'heading') return [];
    // The count in a heading changes between runs, so it is left out of the anchor.
    const end = node.children.findIndex(({ type }) => type === 'separator');
    const text = toString(end < 0 ? node.children : node.children.slice(0, end));
    const slug = slugger.slug(text) || slugger.slug('section');
    styled(node, { id: slug });
    return [{ depth: node.depth, slug, text }];
  });
}

/** A wide page has no table of contents beside it, so a long one gets a row of links above its first section. */
function withContents(nodes: RootContent[], headings: Headings): RootContent[] {
  const links = headings.filter(({ depth }) => depth === 2).map(({ slug, text }) => link(`#${slug}`, text));
  if (links.length < 3) return nodes;
  const contents = box(
    { class: 'vd vd-contents not-content', 'aria-label': 'On this page', 'data-pagefind-ignore': '' },
    paragraph(links),
    'nav',
  );
  const hasHeading = (node: RootContent): boolean =>
    node.type === 'heading' || (node.type === 'box' && node.children.some(hasHeading));
  return nodes.toSpliced(nodes.findIndex(hasHeading), 0, contents);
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
export const toMirror = (context: ViewContext) => (url: string) =>
  url.includes('#') ? url : (mirrorsByHref(context).get(url) ?? url);

function generatedPage(context: ViewContext, plan: PagePlan, page: number): GeneratedPage {
  const name = nthName(plan.name, page);
  // HTML and Markdown come from one tree. The HTML is asked for first and only once, so only the Markdown is cached.
  // As bytes, it does not keep alive the many strings that it was joined from.
  let markdown: Buffer | undefined;
  function build() {
    const nodes = fillTemplate(context, plan.template, plan.target, page);
    return { nodes, markdown: (markdown ??= Buffer.from(toMarkdown(nodes, { resolve: toMirror(context) }))) };
  }
  function render() {
    const { nodes } = build();
    const headings = outline(nodes);
    return {
      headings,
      html: toHtml(plan.wide && plan.name !== 'index' ? withContents(nodes, headings) : nodes),
    };
  }
  const isFirst = page === 1;
  return {
    name,
    slug: slugOf(context.address, name),
    title: isFirst ? plan.title : `${plan.title}, page ${page}`,
    description: isFirst ? plan.description : `Page ${page} of ${plan.pages} of “${plan.title}”.`,
    sidebar: isFirst ? plan.sidebar : undefined,
    wide: plan.wide,
    searchable: isFirst,
    continues: !isFirst,
    render,
    markdown() {
      const text = String(markdown ?? build().markdown);
      // Only a first page is needed again, for llms-full.txt.
      if (!isFirst) markdown = undefined;
      return text;
    },
  };
}

export const generatedPages = memo((context: ViewContext): GeneratedPage[] =>
  planPages(context).flatMap((plan) =>
    Array.from({ length: plan.pages }, (_, index) => generatedPage(context, plan, index + 1)),
  ),
);
