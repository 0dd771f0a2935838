import { homedir } from 'node:os';
import { spellings, type Rule } from './known-values.ts';

const pathStart = '(?:file://|(?<![\\w.~/…%$*})\\]-])(?<!(?:GET|PUT|POST|HEAD|PATCH|DELETE) ))';
const segment = '[^\\s/\\\\:"\'`<>()[\\],;]{1,255}';
const leadsToFile = `(?=(?:${segment}[/\\\\]){0,40}${segment}\\.[A-Za-z]{1,5}\\b)`;

/** Paths in the project, or in a CI checkout, become relative. */
export function folderRules(root: string): Rule[] {
  const inside = (folder: string) => {
    const parts = folder.split(/[/\\]/);
    // A folder such as /app may as well be a route.
    const end = parts.length > 2 ? '(?![\\w-]|\\.\\w)' : `(?=[/\\\\]${leadsToFile})`;
    return new RegExp(`${pathStart}${parts.map(spellings).join('[/\\\\]{1,2}')}${end}`, 'g');
  };
  const checkout = `${pathStart}(?:/(?:home|Users)/runner/work|/__w|[A-Z]:[/\\\\]a)[/\\\\](${segment})[/\\\\]\\1[/\\\\]`;
  const home = `${pathStart}(?:/home|/Users|[A-Z]:[/\\\\]Users)[/\\\\]${segment}[/\\\\]${leadsToFile}`;
  return [
    [inside(root), '.'],
    [new RegExp(checkout, 'g'), './'],
    [inside(homedir()), '~'],
    [new RegExp(home, 'g'), '~/'],
  ];
}

/** A home folder names its user. `/Users/42/posts` is a route. */
export const homeRule: Rule = [
  new RegExp(
    `${pathStart}(?:/home|/Users|[A-Z]:[/\\\\]{1,2}Users)[/\\\\]{1,2}(?=[A-Za-z])${segment}[/\\\\]{1,2}`,
    'g',
  ),
  '~/',
];

const systemFolders =
  'home|Users|root|tmp|var|opt|usr|private|mnt|builds?|work|workspaces?|srv|nix|github|Volumes';
const sourceFile = `(?=${segment}(?:\\.\\w{1,5}(?::\\d|:line |", line )|\\.(?:[cm]?[jt]sx?|py|rb|php|go|rs|java|cs|cpp|c|sh)\\b))`;
// The system's words before a path, as Python, Node and Java pass them on.
const fileError = `(?:\\[Errno \\d+\\] [\\w ]{1,40}: '|\\bE[A-Z]{4,9}: [\\w ]{1,40}, \\w{1,10} '|(?:FileNotFound|NoSuchFile)Exception: )`;

/** Any other path of a file keeps its last part. A path such as /v1/tools is a route, and stays. */
export const pathRules: Rule[] = [
  [new RegExp(`${pathStart}/(?:home|Users)/${segment}(?:/(?:${segment}/){0,40})?`, 'g'), '…/'],
  [new RegExp(`${pathStart}/(?:${systemFolders})/(?:${segment}/){0,40}`, 'g'), '…/'],
  [new RegExp(`${pathStart}/(?:${segment}/){1,40}${sourceFile}`, 'g'), '…/'],
  [new RegExp(`${pathStart}/(?:${segment}/){4,40}(?=${segment}\\.[A-Za-z]{1,5}\\b)`, 'g'), '…/'],
  [new RegExp(`/(?<=${fileError}/)(?:${segment}/){1,40}`, 'g'), '…/'],
  [
    /(?:file:\/\/\/|\b)[A-Z]:(?:\\{1,2}|\/(?!\/))(?:[^\s\\/:*?"<>|][^\n\\/:*?"<>|]{0,80}(?:\\{1,2}|\/)){1,40}/g,
    '…/',
  ],
];
