import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { beforeAll, describe, expect, test } from 'vitest';
import { cliPath, makeFolder, repository, spawnVerdicts, verdicts, writeFiles } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { brokenLinks, buildSite, filesUnder, page, succeed, textOf } from '../support/site.js';

const claims = [
  { id: 'sums', title: 'Sums', evidence: { target: 'unit', scenarios: 'adds' } },
  { id: 'roots', title: 'Roots', evidence: { target: 'unit', scenarios: 'roots' } },
];

const prose = `At 10:30, see scenario:results. Sums are :verdict[sums] today.

:::claim{id=sums}
## Addition

Abacus prose.
:::

:::claim{id=roots}
## Zeppelin heading

Zeppelin prose, :verdict[roots].
:::`;

const everyKind = `## A "heading" with \`code\`

It's a footnote[^1] -- and ~~more~~ at https://example.com.

:::tip[A title]
| A | B |
| - | - |
| <kbd>x</kbd> | :count{unit=scenarios} |
:::

::overview

[^1]: A note.`;

/** From `content/deep/links.md`, with the route or file that each should reach. */
const links = {
  '../../capabilities/': 'capabilities/',
  '../../plain/#_top': 'plain/#_top',
  '../plain.md#_top': 'plain/#_top',
  '../evidence/unit.md': 'evidence/unit/',
  '../../status.json': 'status.json',
  '../../robots.txt': 'robots.txt',
};

function expectLinks(files, change = (route) => route) {
  const expected = Object.values(links).map((route) => `/deep/status/${change(route)}`);
  const found = (text, pattern) => [...text.matchAll(pattern)].map(([, href]) => href);
  expect(found(files['deep/links/index.html'], /<a href="([^"]*)">x</g)).toEqual(expected);
  expect(found(files['deep/links.md'], /\[x\]\(([^)]*)\)/g)).toEqual(expected);
}

const logo = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><circle r="4"/></svg>';

function searchIndex(root) {
  const fragments = globSync('dist/pagefind/fragment/*', { cwd: root, absolute: true });
  return fragments.map((path) => gunzipSync(readFileSync(path)).toString());
}

test('a real run of the suite reaches the page, its mirror and status.json', async () => {
  const root = makeFolder();
  await succeed(root, [
    'init',
    '--format=mcp',
    '--no-trial',
    '--start',
    `node "${join(repository, 'examples/mcp-server/http.js')}"`,
  ]);
  await succeed(root, ['run']);
  const site = await buildSite(root);

  expect(JSON.parse(site['status.json']).targets[0].counts.scenarios).toEqual({
    passed: 30,
    failed: 0,
    blocked: 0,
  });
  expect(textOf(site['index.html'])).toContain('30 passed');
  expect(site['index.md']).toContain('30 passed');
  expect(textOf(site['compatibility/index.html'])).toMatch(/tools-call-image\W+passed/i);
  expect(site['compatibility.md']).toMatch(/tools-call-image.*\|.*passed/i);
  expect(site['llms.txt']).toContain('(/evidence/server.md)');
  expect(brokenLinks(site, '/')).toEqual([]);
  expect(readdirSync(root).sort()).toEqual(['.verdicts', 'content', 'dist', 'results', 'verdicts.yaml']);
});

describe('a project with pages of its own', () => {
  const settings = {
    title: 'Acme <status>',
    site: 'https://acme.example/deep/status/',
    logo: 'logo.svg',
    logoDark: 'dark.svg',
    links: { Source: 'https://acme.example/source' },
    colors: { accent: '#aa2200' },
    targets: { unit: { format: 'junit', title: '</title><script>alert(1)</script>' } },
  };
  const env = {
    BASE_URL: 'http://localhost:3000',
    MODE: 'test',
    SOURCE_DATE_EPOCH: String(Math.floor(Date.now() / 1000)),
  };
  // `site` comes from the compiled shell. `full` has pages that need Astro's full build besides.
  let project, site, fullRoot, full;

  function copyOfProject(more) {
    const inputs = Object.entries(filesUnder(project.root)).filter(
      ([path]) => !/^(dist|\.verdicts)\//.test(path),
    );
    return makeFolder({ ...Object.fromEntries(inputs), ...more });
  }

  beforeAll(async () => {
    project = makeProject(settings, {
      'logo.svg': logo,
      'dark.svg': logo.replace('circle', 'circle fill="white"'),
      'public/robots.txt': 'User-agent: *\n',
      'content/plain.md': `\uFEFF${page('Plain', prose).replaceAll('\n', '\r\n')}`,
      'content/notes/Ça & <là>.md': page('Notes <b>', everyKind, 'lastUpdated: 2020-01-02\n'),
      'content/code.md': page('Code', '```sh\nls\n```\n\n```js title="a.js" {1}\nlet a;\n```'),
      'content/splash.md': page('Splash', 'Text.', 'template: splash\nhero:\n  tagline: Hello\n'),
      'content/conformance.md': page('Our method', 'Written by us.\n\n::provenance{target=unit}'),
      'content/draft.md': page('Draft', 'Zeppelin draft.', 'draft: true\n'),
      'content/data.md': page('Draft', 'Zeppelin draft of a generated page.', 'draft: true\n'),
      'content/_drafts/plan.md': page('Plan', 'Zeppelin plan.'),
      'content/index.md': page('Home', '::overview\n\n[A](capabilities/) [B](./plain.md)'),
      'content/deep/links.md': page(
        'Links',
        Object.keys(links)
          .map((href) => `[x](${href})`)
          .join(' '),
      ),
      'content/_partial.md': 'Zeppelin partial.',
    });
    project.claims(claims);
    await project.record({ adds: 'pass', roots: 'fail' });
    site = await buildSite(project.root, [], env);

    const hidden = 'sidebar:\n  hidden: true\n';
    const components = "import { Card, Steps } from '@astrojs/starlight/components';";
    const rich = `<Card title="A card">In it: :verdict[roots]</Card>\n\n<Steps>\n1. One\n</Steps>`;
    fullRoot = copyOfProject({
      'content/guides/Über uns.mdx': page('Rich', `${components}\n\n${rich}\n\n${prose}`, hidden),
      'content/guides/_old/plan.mdx': page('Plan', 'Zeppelin plan.'),
      'content/guides/code.md': page('Code', '```sh\nls\n```\n\n![Logo](../../logo.svg)', hidden),
      // The project under test has packages and settings of its own.
      'tsconfig.json': '{ "extends": "not-installed" }',
      'postcss.config.js': 'throw new Error()',
      'node_modules/cookie/index.js': 'throw new Error()',
      'node_modules/cookie/package.json': '{ "name": "cookie" }',
    });
    // In a new process. In one that had built other sites, Astro took the date in a page's front matter for text.
    await spawnVerdicts(fullRoot, ['build'], { env, reject: true });
    full = filesUnder(join(fullRoot, 'dist'));
  });

  test('gets the same pages from the shell as from the full build', () => {
    const assets = (files) => Object.keys(files).filter((path) => path.startsWith('_astro/'));
    // Only Astro's full build splits off the styles that pages share.
    expect([site, full].map((files) => assets(files).join().includes('/common.'))).toEqual([false, true]);
    const highlighting = assets(full).filter((path) => path.includes('/ec.'));
    expect(highlighting.map((path) => site[path]?.length > 0)).toEqual([true, true]);
    expect(site['code/index.html']).toContain('class="expressive-code"');
    expect(full['guides/code/index.html']).toContain('class="expressive-code"');

    // Astro splits the styles by what the pages share, and names files by their content.
    const styleTags = /<link rel="stylesheet"[^>]*>|<style>@layer.*?<\/style>/gs;
    // These list every page, and the full build has two more.
    const isCommon = (path) => !/^(_astro\/|pagefind\/|guides\/|llms|sitemap-0|\.verdicts-site)/.test(path);
    const comparable = (files) =>
      Object.entries(files)
        .filter(([path]) => isCommon(path))
        .map(([path, text]) => [
          path,
          text.replace(styleTags, '').replace(/_astro\/[\w.-]+\.js/g, 'script.js'),
        ]);
    expect(Object.fromEntries(comparable(site))).toEqual(Object.fromEntries(comparable(full)));

    const rules = (files) =>
      files['index.html']
        .match(styleTags)
        .flatMap((tag) => (files[/_astro\/[^"]+/.exec(tag)?.[0]] ?? tag).match(/[^{}]+\{[^{}]*\}/g));
    expect(new Set(rules(site))).toEqual(new Set(rules(full)));
    expect(searchIndex(fullRoot)).toEqual(expect.arrayContaining(searchIndex(project.root)));
    expect(site['notes/ça--là/index.html']).toMatch(/sl-anchor-link.*starlight-aside--tip.*Jan 2, 2020/s);
  });

  test.each([
    ['plain/index.html', 'plain.md', () => site],
    ['guides/über-uns/index.html', 'guides/über-uns.md', () => full],
  ])('expands directives in %s and its mirror, and leaves look-alikes as text', (html, mirror, files) => {
    for (const text of [textOf(files()[html]), files()[mirror]]) {
      expect(text).toContain('At 10:30, see scenario:results.');
      expect(text).toMatch(/Sums are\W+passed/i);
      expect(text).toContain('Abacus prose.');
      expect(text).not.toMatch(/:verdict|:::|import |<Card/);
    }
    expect(files()[html]).toContain('href="#addition"');
  });

  test('publishes withheld prose nowhere, search included', () => {
    for (const [files, root] of [
      [site, project.root],
      [full, fullRoot],
    ]) {
      expect(Object.keys(files).filter((path) => /zeppelin/i.test(files[path]))).toEqual([]);
      expect(searchIndex(root).join()).toContain('Abacus prose');
      expect(searchIndex(root).join()).not.toMatch(/zeppelin/i);
    }
  });

  test('lets a written page replace a generated one', () => {
    expect(textOf(site['conformance/index.html'])).toContain('Our method Written by us.');
    expect(site['conformance.md']).toContain('Written by us.');
    expect(site['llms.txt'].match(/conformance\.md/g)).toHaveLength(1);
    expect(
      site['plain/index.html'].match(/<a href="\/deep\/status\/conformance\/"[^>]*><span[^>]*>Our method/g),
    ).toHaveLength(1);
  });

  test('links each page to its mirror and to the feed', () => {
    const pages = Object.keys(site).filter((path) => path.endsWith('index.html'));
    expect(pages.length).toBeGreaterThan(6);
    for (const path of pages) {
      const mirror = path === 'index.html' ? 'index.md' : path.replace('/index.html', '.md');
      const href = `/deep/status/${encodeURI(mirror)}`;
      expect(site[mirror]).toMatch(/^# /);
      expect(site[path]).toContain(`<link rel="alternate" type="text/markdown" href="${href}"`);
      expect(site[path]).toContain(`<a href="${href}" type="text/markdown"`);
      expect(site[path]).toContain('type="application/atom+xml" href="/deep/status/feed.xml"');
    }
    for (const files of [site, full]) expect(brokenLinks(files, '/deep/status/')).toEqual([]);
  });

  test('leads relative links, and links to files, to their pages', () => expectLinks(site));

  test('takes its look from the settings, and keeps their text as text', () => {
    const html = site['evidence/unit/index.html'];
    expect(html).toMatch(/<img[^>]+src="\/deep\/status\/_astro\/logo\./);
    expect(html).toMatch(/<img class="light:sl-hidden[^>]+\/_astro\/logoDark\./);
    expect(html).toContain('--sl-color-accent:oklch(from #aa2200');
    expect(html).toContain('href="https://acme.example/source"');
    expect(html.replace(/="[^"]*"/g, '')).not.toContain('<script>alert');
    expect(html).toContain('<link rel="canonical" href="https://acme.example/deep/status/evidence/unit/"');
    expect(site['sitemap-0.xml']).toContain('<loc>https://acme.example/deep/status/plain/</loc>');
    expect(site['robots.txt']).toBe('User-agent: *\n');
  });

  test('keeps the site when nothing changed, and gives the same files again, in another folder', async () => {
    expect((await succeed(project.root, ['build'], env)).stdout).toContain('Nothing changed');
    const again = await buildSite(copyOfProject(), [], env);
    expect(Object.keys(again)).toEqual(Object.keys(site));
    expect(Object.keys(site).filter((path) => site[path] !== again[path])).toEqual([]);
  });

  test('reports every bad page at once, and leaves the site whole', async () => {
    const bad = {
      'content/typo.md': page('Typo', 'One.\n\nIt is :verdict[sumz].'),
      'content/typed.md': page('Typed', '| Feature | State |\n| --- | --- |\n| Sums | Passed |'),
      'content/plain/index.md': page('Twin', 'Text.'),
      'content/untitled.md': '# No front matter\n',
      'content/wide.md': Buffer.from(`\uFEFF${page('Wide', 'Text.')}`, 'utf16le'),
    };
    project.write(bad);
    const { exitCode, stderr } = await verdicts(project.root, ['build']);
    for (const path of Object.keys(bad)) rmSync(join(project.root, path));

    expect(exitCode).toBe(2);
    expect(stderr).toMatch(/content\/typo\.md:7: .*"sumz"\n {2}Did you mean "sums"\?/);
    expect(stderr).toContain('content/typed.md:7: "Passed" is a typed status');
    expect(stderr).toContain('content/untitled.md:1: front matter: `title` is required');
    expect(stderr).toContain('content/plain/index.md: has the same address as content/plain.md');
    expect(stderr).toContain('content/wide.md: is not in UTF-8');
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(filesUnder(join(project.root, 'dist'))).toEqual(site);
  });

  test.each([
    ['late.md', page('Late', '![A picture](./absent.png)'), 'absent.png'],
    ['late.md', page('Late', 'Text.', 'template: wide\n'), 'template'],
    ['late.mdx', page('Late', '<Unknown />'), 'Unknown'],
    ['late.mdx', page('Late', "import X from './absent.astro';\n\n<X />"), 'absent.astro'],
  ])('reports what Astro rejects in %s as bad input (%#)', async (name, text, cause) => {
    project.write({ [`content/${name}`]: text });
    const { exitCode, stderr } = await verdicts(project.root, ['build']);
    rmSync(join(project.root, 'content', name));
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(cause)]);
    expect(stderr).not.toMatch(/^\s+at |\.verdicts\/build-/m);
    expect(filesUnder(join(project.root, 'dist'))).toEqual(site);
  });

  test('follows a new result in pages that did not change, and keeps files that it did not make', async () => {
    project.write({ 'dist/CNAME': 'acme.example', 'dist/notes/mine/notes.txt': 'mine' });
    rmSync(join(project.root, 'content/notes'), { recursive: true });
    project.configure({ ...settings, trailingSlash: 'never' });
    await project.record({ adds: 'fail', roots: 'pass' });
    const next = await buildSite(project.root);

    for (const text of [textOf(next['plain/index.html']), next['plain.md']]) {
      expect(text).toMatch(/Sums are\W+failed/i);
      expect(text).toContain('Zeppelin prose');
      expect(text).not.toContain('Abacus');
    }
    expect([next.CNAME, next['notes/mine/notes.txt']]).toEqual(['acme.example', 'mine']);
    expect(existsSync(join(project.root, 'dist/notes/ça--là'))).toBe(false);
    expect(next['index.html']).toContain('href="/deep/status/plain"');
    expect(next['index.html']).not.toMatch(/href="\/deep\/status\/[^"]+\/[#"]/);
    expectLinks(next, (route) => route.replace(/\/(#|$)/, '$1'));
    expect(next['index.html']).toContain('<a href="/deep/status/capabilities">A</a>');
    expect(brokenLinks(next, '/deep/status/')).toEqual([]);
  });
});

test('builds with no run at all, whatever else is in the folder', async () => {
  const { root } = makeProject(
    { targets: { unit: { format: 'junit', protocol: ['1.0'] } } },
    {
      'content/404.md': page('Lost', 'Nothing here.'),
      'content/evidence/unit@1.0.md': page('Ours', '::summary'),
    },
  );
  const site = await buildSite(root, ['--out', 'a b/site', '--site', 'https://example.com/pr/7/']);
  expect(JSON.parse(site['status.json']).targets[0]).toMatchObject({
    verdict: 'blocked',
    reason: { code: 'not-run' },
  });
  expect(site['llms.txt']).toContain('(https://example.com/pr/7/index.md)');
  expect(site['evidence/unit@1.0.md']).toMatch(/^# Ours/);
  expect(site['404.html']).toContain('Nothing here.');
  expect(brokenLinks(site, '/pr/7/')).toEqual([]);
});

test('takes its address from public/CNAME, and notices a full disk', async () => {
  const { root, record } = makeProject({}, { 'public/CNAME': 'status.acme.example\r\n' });
  const site = await buildSite(root);
  expect(site['llms.txt']).toContain('(https://status.acme.example/index.md)');
  expect(brokenLinks(site, '/')).toEqual([]);

  await record({ adds: 'fail' });
  const limited = ['-c', 'trap "" XFSZ; ulimit -f 200; exec "$@"', 'sh', process.execPath, cliPath, 'build'];
  const { exitCode, stderr } = await execa('sh', limited, { cwd: root, reject: false });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('the search index could not be written')]);
  expect(filesUnder(join(root, 'dist'))).toEqual(site);
});

test('refuses to build into a folder that holds other files', async () => {
  const { root } = makeProject();
  const before = filesUnder(writeFiles(root, { 'theirs/file.txt': 'mine' }));
  for (const out of ['theirs', 'theirs/file.txt']) {
    const { exitCode, stderr } = await verdicts(root, ['build', '--out', out]);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/left alone|a file stands/)]);
  }
  expect(filesUnder(root)).toEqual(before);
});
