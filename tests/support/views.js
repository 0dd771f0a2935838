import { htmlToHast, markdownToMdast } from 'satteri';
import { loadHistory } from '../../src/report/history.ts';
import { loadProject } from '../../src/config/load.ts';
import { loadReport } from '../../src/report/report.ts';
import { writeRun } from '../../src/store/write.ts';
import { generatedPages, mirrorOf, siteFiles } from '../../src/site/site.ts';
import { makeProject } from './project.js';

/** Text that is markup somewhere. */
export const hostile =
  '<script>alert(1)</script> a|b `c` {x} :verdict[x] **d** [e](http://e.test) &amp; \u001b[31mred\u001b[0m\nnext';
export const hostileShown =
  '<script>alert(1)</script> a|b `c` {x} :verdict[x] **d** [e](http://e.test) &amp; red next';

/** The project's site as views make it, with no Astro: pages by name, and files by path. */
export async function render({ root }, more = {}) {
  const project = await loadProject(root);
  const report = await loadReport(project);
  const address = { base: '/status/', prefix: '', trailingSlash: 'always', ...more.address };
  const context = { report, history: await loadHistory(project, report), ...more, address };
  const pages = generatedPages(context);
  const files = new Map(siteFiles(context, pages, project.dirs.results).map((file) => [file.path, file]));
  return {
    ...{ context, report, pages, files },
    html: (name) => pages.find((page) => page.name === name).render().html,
    file: (path) => files.get(path).text(),
    /** A page's mirror as a reader sees it, with ` | ` between cells. */
    text: (name) => plainText(files.get(`${name}.md`).text()),
    mirror: (source, mdx = false) => mirrorOf(source, { file: 'page.md', slug: 'guide/page', mdx }, context),
  };
}

/** Every node of an mdast or hast tree. */
export const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
export const textIn = (node) =>
  nodesOf(node)
    .map(({ value = '' }) => value)
    .join('');
export const parseMarkdown = (source) =>
  markdownToMdast(source, { features: { directive: true }, position: false });
export const parseHtml = (html) => htmlToHast(html, { fragment: true });

export function plainText(markdown) {
  const lines = nodesOf(parseMarkdown(markdown)).flatMap((node) => {
    if (node.type === 'tableRow') return node.children.map(textIn).join(' | ');
    return ['paragraph', 'heading', 'code'].includes(node.type) ? textIn(node) : [];
  });
  return lines.join('\n');
}

const check = (outcome, more) => ({ id: 'test', outcome, raw: outcome.toUpperCase(), ...more });
export const scenario = (id, outcome, more = {}, checkMore = {}) => ({
  id,
  checks: [check(outcome, checkMore)],
  ...more,
});

/** Stores a run of any facts. */
export function store({ root }, target, scenarios, provenance = {}, evidence = []) {
  const usual = {
    origin: 'ingest',
    resultFormat: 'junit',
    timeSource: 'flag',
    startedAt: '2026-03-04T05:06:07.000Z',
  };
  return writeRun(`${root}/results`, {
    target,
    facts: { scenarios },
    evidence,
    provenance: { ...usual, ...provenance },
  });
}

/** A project that has something for every built-in page. */
export function showcase(settings = {}, files = {}) {
  const project = makeProject(
    {
      title: 'Acme status',
      repository: 'https://code.example/acme',
      targets: {
        api: {
          format: 'junit',
          title: 'Acme API',
          platform: ['linux', 'windows'],
          notes: { resume: 'Shipped since.' },
        },
        rival: { format: 'junit', title: 'Rival API', reportOnly: true },
        old: { format: 'junit', control: 'api' },
        peers: { format: 'exit-code', checks: [{ id: 'tls', title: 'A handshake', command: 'true' }] },
        server: { format: 'mcp', role: 'server', protocol: ['2025-11-25', '2026-07-28'] },
      },
      ...settings,
    },
    files,
  );
  const links = [
    { title: 'Spec', url: 'https://spec.example/upload' },
    { title: 'Trap', url: 'javascript:alert(1)' },
  ];
  const results = (upload) => [
    scenario('login', 'success', { group: 'Accounts' }),
    scenario('logout', 'success', {
      group: 'Accounts',
      retry: { attempts: 2, failures: [{ check: 'test', message: 'Too slow.' }] },
    }),
    scenario(
      'upload',
      upload,
      { group: 'Files', evidence: ['upload/checks.json'] },
      { links, message: upload === 'failure' ? 'Got 500.' : undefined },
    ),
    scenario('resume', 'untested', { group: 'Files' }, { message: 'Needs a proxy.' }),
    scenario(hostile, 'failure', { group: hostile }, { message: hostile, raw: hostile }),
  ];
  const evidence = [{ path: 'upload/checks.json', text: '[]\n' }];
  const commit = 'c0ffee'.repeat(6) + 'abcd';
  store(
    project,
    'api@linux',
    results('failure'),
    { commit, startedAt: '2026-03-03T05:06:07.000Z' },
    evidence,
  );
  store(project, 'api@linux', results('success'), { commit }, evidence);
  store(project, 'api@windows', results('failure'), { timeSource: 'ingest' }, evidence);
  store(project, 'rival', results('success').slice(0, 4), { witnessed: false }, evidence);
  store(project, 'old', [scenario('login', 'failure'), scenario('logout', 'success')]);
  const peer = { name: 'curl', version: '8.1' };
  store(project, 'peers', [scenario('tls', 'success', { title: 'A handshake', peer })], {
    resultFormat: 'exit-code',
    platform: 'linux',
  });
  project.claims([
    {
      id: 'accounts',
      title: 'Accounts',
      group: 'Core',
      evidence: { target: 'api', scenarios: 'log*' },
      except: ['logout'],
    },
    { id: 'files', title: 'Uploads', group: 'Core', evidence: { target: 'api', scenarios: 'upload' } },
    { id: 'resume', title: 'Resuming', evidence: { target: 'api', scenarios: 'resume' } },
    { id: 'sharing', title: hostile, blocked: { code: 'not-built', detail: 'Nobody has asked.' } },
    {
      id: 'ready',
      title: 'Production ready',
      label: true,
      evidence: [{ claim: 'accounts' }, { claim: 'files' }],
    },
  ]);
  project.baseline([
    {
      target: 'api@windows',
      scenario: 'upload',
      expect: 'failed',
      class: 'known-bug',
      reason: 'Paths are too long.',
      link: 'https://code.example/1',
    },
    { target: 'api@linux', scenario: 'login', expect: 'failed', class: 'flaky', reason: 'It was slow once.' },
  ]);
  return project;
}
