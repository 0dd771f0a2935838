import { existsSync, readFileSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { configFile } from '../../model/config.ts';
import type { Project } from '../../model/project.ts';
import { pageHref } from '../../site/links.ts';
import { accentStyles } from '../../site/theme.ts';
import type { SiteAddress, SiteFile } from '../../site/types.ts';
import { sha256 } from '../../util/names.ts';
import { InputError } from '../../util/problem.ts';

/** What a site with no Astro config takes from `verdicts.yaml` in its place. */
export interface Branding {
  title: string;
  description?: string;
  address: SiteAddress;
  home: string;
  styles: string;
  logos: { light?: string; dark?: string };
  files: SiteFile[];
}

function logoFile({ root, config }: Project, key: 'logo' | 'logoDark'): SiteFile | undefined {
  const logo = config[key];
  if (!logo) return undefined;
  const copyOf = resolve(root, logo);
  if (!existsSync(copyOf)) {
    throw new InputError({
      file: configFile,
      message: `${key}: there is no file "${logo}"`,
      hint: 'Give its path from the folder of this file.',
    });
  }
  return { path: `_astro/${key}.${sha256(readFileSync(copyOf)).slice(0, 8)}${extname(logo)}`, copyOf };
}

export function brandingOf(project: Project, address: SiteAddress): Branding {
  const [light, dark] = [logoFile(project, 'logo'), logoFile(project, 'logoDark')];
  const href = (file?: SiteFile) => file && address.base + file.path;
  return {
    title: project.config.title,
    description: project.config.description,
    address,
    home: pageHref(address, ''),
    styles: accentStyles(project.config.colors),
    logos: { light: href(light), dark: href(dark) },
    files: [light, dark].filter((file) => file !== undefined),
  };
}
