import { SAXParser } from 'sax';
import { beforeAll, expect, test } from 'vitest';
import { z } from 'zod';
import { plainText } from '../../../src/site/parts/own-text.ts';
import { oneLine } from '../../../src/util/printable.ts';
import { anchor, evidenceName } from '../../../src/site/links.ts';
import {
  hostile,
  hostileShown,
  nodesOf,
  parseHtml,
  parseMarkdown,
  render,
  scenario,
  showcase,
  store,
  textIn,
} from '../../support/views.js';

let project, site, status;
beforeAll(async () => {
  site = await render((project = showcase()), { address: { origin: 'https://acme.example' } });
  status = JSON.parse(site.file('status.json'));
});

const firstVerdict = (text) => /\b(?:passed|failed|blocked)\b/.exec(text)?.[0];
const elements = (name) => nodesOf(parseHtml(site.html(name))).filter(({ tagName }) => tagName);
const mirrorNodes = (name) => nodesOf(parseMarkdown(site.file(`${name}.md`)));

/** The text of an XML document's elements, by name. It fails if the document is not well formed. */
function readXml(source) {
  const found = [];
  const parser = new SAXParser(true);
  parser.onopentag = ({ name }) => found.push({ name, text: '' });
  parser.ontext = (text) => found.length > 0 && (found.at(-1).text += text);
  parser.onerror = (error) => expect.unreachable(error.message);
  parser.write(source).close();
  return found;
}

test('HTML, mirror and JSON agree on every scenario', () => {
  expect.assertions(2 * status.targets.flatMap(({ scenarios }) => scenarios).length);
  for (const target of status.targets) {
    const name = evidenceName(target.id);
    const holders = elements(name).filter(({ properties }) => properties.dataV ?? properties.dataRows);
    const lines = site.text(name).split('\n');
    for (const { id, verdict } of target.scenarios) {
      const { properties } = holders.find((holder) =>
        nodesOf(holder).some((node) => node.properties?.id === anchor('s', id)),
      );
      expect(properties.dataV ?? properties.dataRows).toBe(verdict);
      const row = lines.find((line) => line.endsWith(`: ${id}`) && /^\w+: \S+$/.test(line));
      expect(firstVerdict(lines.includes(oneLine(id)) ? lines[lines.indexOf(oneLine(id)) + 1] : row)).toBe(
        verdict,
      );
    }
  }
});

test.each(['compatibility', 'comparison', 'interoperability', 'baseline'])(
  'each verdict in %s is that of the scenario it links to',
  (name) => {
    const verdicts = new Map(
      status.targets.flatMap(({ id, scenarios }) =>
        scenarios.map((each) => [`/status/${evidenceName(id)}/#${anchor('s', each.id)}`, each.verdict]),
      ),
    );
    const inHtml = elements(name)
      .filter(({ properties }) => properties.href && properties.className?.includes('vd-v'))
      .map((node) => [node.properties.href, textIn(node)]);
    const inMirror = mirrorNodes(name)
      .filter((node) => node.type === 'link' && /^(?:passed|failed|blocked)/.test(textIn(node)))
      .map((node) => [node.url, textIn(node)]);
    expect(inHtml.length).toBeGreaterThan(0);
    expect(inMirror).toEqual(inHtml);
    for (const [href, words] of inHtml) expect(firstVerdict(words)).toBe(verdicts.get(href));
  },
);

test('HTML, mirror, JSON and badges agree on every claim', () => {
  expect(new Set(status.claims.map(({ verdict }) => verdict)).size).toBe(3);
  for (const { id, title, verdict } of status.claims) {
    const inHtml = elements('capabilities').find(({ properties }) => properties.id === anchor('c', id));
    const inMirror = mirrorNodes('capabilities').find(
      (node) => node.type === 'tableRow' && textIn(node).startsWith(plainText(title)),
    );
    const badge = JSON.parse(site.file(`badges/claims/${id}.json`));
    const drawn = readXml(site.file(`badges/claims/${id}.svg`)).findLast(({ name }) => name === 'text').text;
    const words = [textIn(inHtml.children[1]), textIn(inMirror.children[1]), badge.message, drawn];
    expect(words.map(firstVerdict)).toEqual(words.map(() => verdict));
    expect(badge.color === 'brightgreen').toBe(verdict === 'passed');
  }
});

test('a target’s badge is green only when every scored scenario passed', () => {
  const badge = (id) => JSON.parse(site.file(`badges/targets/${id}.json`));
  expect(badge('peers')).toEqual({
    schemaVersion: 1,
    label: 'peers',
    message: '1 passed of 1 scenario',
    color: 'brightgreen',
  });
  expect(badge('rival')).toMatchObject({ message: '3 passed, 1 blocked of 4 scenarios', color: 'lightgrey' });
  expect(badge('api@linux')).toMatchObject({
    message: '3 passed, 1 failed, 1 blocked of 5 scenarios',
    color: 'red',
  });
  expect(badge('server@2025-11-25')).toMatchObject({ message: 'blocked: not run', color: 'lightgrey' });
});

test('status.json is the Report, and fits its schema', () => {
  const targets = status.targets.map(({ scenariosUrl, evidenceUrl, ...target }) => {
    expect(evidenceUrl).toBe(`https://acme.example/status/evidence/${target.id}/`);
    expect(JSON.parse(site.file(scenariosUrl))).toEqual({ scenarios: target.scenarios });
    return target;
  });
  expect({ ...status, targets }).toEqual(JSON.parse(JSON.stringify(site.report)));
  const schema = z.fromJSONSchema(JSON.parse(site.file('status.schema.json')));
  expect(schema.safeParse(status).error).toBeUndefined();
  const claims = [{ ...status.claims[0], verdict: 'blocked' }];
  expect(schema.safeParse({ ...status, claims }).success).toBe(false);
});

test('results stay text in every page, mirror and badge', () => {
  for (const { name } of site.pages) {
    const hrefs = elements(name).flatMap(({ properties }) => properties.href ?? []);
    expect(elements(name).map(({ tagName }) => tagName)).not.toContain('script');
    expect(
      [...hrefs, ...mirrorNodes(name).flatMap(({ url }) => url ?? [])].filter((url) =>
        /^javascript:|^http:..e\.test/.test(url),
      ),
    ).toEqual([]);
    expect(
      mirrorNodes(name).filter((node) => /html|Directive/.test(node.type) && !/^\d/.test(node.name)),
    ).toEqual([]);
    expect(site.html(name) + site.file(`${name}.md`)).not.toContain('\u001b');
  }
  for (const name of ['compatibility', 'evidence/api@linux']) {
    expect(textIn(parseHtml(site.html(name)))).toContain(hostileShown);
    expect(site.text(name)).toContain(hostileShown);
  }
  // A claim's title is inline Markdown, in which HTML and directives stay text.
  expect(site.text('capabilities')).toContain(
    '<script>alert(1)</script> a|b c {x} :verdict[x] d e & red next',
  );
  expect(site.html('evidence/api@linux')).toContain('<a href="https://spec.example/upload">Spec</a> · Trap');
  expect(readXml(site.file('badges/claims/sharing.svg')).find(({ name }) => name === 'title').text).toContain(
    '<script>alert(1)</script>',
  );
});

test('the feed has an entry for each run that changed a verdict, and keeps names as text', async () => {
  await project.record({ [hostile]: 'pass' }, { target: 'rival' });
  const feed = readXml((await render(project)).file('feed.xml'));
  expect(feed.filter(({ name }) => name === 'title').map(({ text }) => text)).toEqual([
    'Acme status: verdict changes\n',
    'Rival API. Scenarios: 4 vanished, 1 added',
    'Acme API (linux) at c0ffeec. Scenarios: 1 fixed',
  ]);
  expect(feed.find(({ name }) => name === 'content').text).toContain(`${hostileShown}: new → passed`);
});

test('llms.txt leads with each subject’s figures, and lists every mirror with a description', () => {
  const [title, summary, ...rest] = parseMarkdown(site.file('llms.txt')).children;
  expect([title.depth, textIn(title), summary.type]).toEqual([1, 'Acme status', 'blockquote']);
  expect(textIn(summary)).toContain('Results for 4 subjects');
  expect(site.file('llms.txt')).toContain('Rival API: 3 passed, 0 failed, 1 blocked of 4 scenarios');
  const lines = rest.flatMap(nodesOf).filter(({ type }) => type === 'listItem');
  for (const { name, description } of site.pages) {
    const line = lines.find((each) =>
      nodesOf(each).some(({ url }) => url === `https://acme.example/status/${name}.md`),
    );
    expect(textIn(line)).toContain(`: ${description}`);
    expect(site.file('llms-full.txt')).toContain(site.file(`${name}.md`));
  }
});

test('a stored file that a browser would run is published as text', async () => {
  const other = showcase();
  store(other, 'rival', [scenario('a', 'success')], { startedAt: '2026-05-01T00:00:00.000Z' }, [
    { path: 'report.xml', text: '<a/>' },
  ]);
  expect([...(await render(other)).files.keys()].filter((path) => path.includes('report.xml'))).toEqual([
    'runs/rival/report.xml.txt',
  ]);
});
