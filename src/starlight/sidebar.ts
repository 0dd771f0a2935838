import type { StarlightUserConfig } from '@astrojs/starlight/types';
import { joinRoute } from './address.ts';
import type { Site } from './site.ts';

export type SidebarItems = NonNullable<StarlightUserConfig['sidebar']>;

const placeholder = 'starlight-verdicts:items';

/** Stands for the status pages' links, anywhere in Starlight's `sidebar`. */
export const verdictsSidebarItems = { label: placeholder, link: '/' };

/** The status pages as one group. Spread it to change its `label` or to make it `collapsed`. */
export const verdictsSidebarGroup = { label: 'Status', items: [verdictsSidebarItems] };

interface Link {
  name: string;
  label: string;
  group?: string;
}

/** Generated pages keep their place when they are replaced. Other written pages follow them. */
function linksOf({ builtIn, content }: Site): Link[] {
  const written = new Map(content.pages.values().map(({ name, frontmatter }) => [name, frontmatter]));
  const links: Link[] = [];
  for (const { name, sidebar } of builtIn) {
    const own = written.get(name);
    written.delete(name);
    if (!sidebar || own?.sidebar.hidden) continue;
    links.push({ name, group: sidebar.group, label: own?.sidebar.label ?? own?.title ?? sidebar.label });
  }
  const more = [...written]
    .filter(([name, { sidebar }]) => !sidebar.hidden && name !== '404')
    .sort(([, a], [, b]) => (a.sidebar.order ?? Number.MAX_VALUE) - (b.sidebar.order ?? Number.MAX_VALUE))
    .map(([name, { sidebar, title }]) => {
      const [folder = '', rest] = name.split('/');
      const group = rest && folder.charAt(0).toUpperCase() + folder.slice(1);
      return { name, label: sidebar.label ?? title, group };
    });
  return [...links, ...more];
}

/** The status pages' part of the sidebar. `linkTo` gives the link to a route under the prefix. */
export function statusSidebar(site: Site, linkTo: (route: string) => string): SidebarItems {
  const toItem = ({ name, label }: Link) => ({ label, link: linkTo(name === 'index' ? '' : name) });
  const groups = Map.groupBy(linksOf(site), ({ group }) => group ?? '');
  const outside = Object.entries(site.project.config.links).map(([label, link]) => ({ label, link }));
  return [
    ...(groups.get('') ?? []).map(toItem),
    ...[...groups]
      .filter(([label]) => label)
      .map(([label, links]) => ({ label, collapsed: links.length > 12, items: links.map(toItem) })),
    ...(outside.length > 0 ? [{ label: 'Links', items: outside }] : []),
  ];
}

/** The site's sidebar with the status pages where it places them, or else at its end. */
export function sidebarWith(sidebar: SidebarItems | undefined, site: Site, prefix: string): SidebarItems {
  const items = statusSidebar(site, (route) => `/${joinRoute(prefix, route)}/`.replace('//', '/'));
  const fill = (entries: SidebarItems): SidebarItems =>
    entries.flatMap((entry): SidebarItems => {
      if (typeof entry === 'string') return [entry];
      if ('items' in entry) return [{ ...entry, items: fill(entry.items) }];
      return 'label' in entry && entry.label === placeholder ? items : [entry];
    });
  const own = sidebar ?? [{ autogenerate: { directory: '' } }];
  return fill(JSON.stringify(own).includes(placeholder) ? own : [...own, verdictsSidebarGroup]);
}
