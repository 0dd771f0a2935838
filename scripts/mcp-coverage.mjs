// Writes docs/mcp-coverage.md from the rules of mcp-spec and from mcp-coverage.yaml. A test keeps it current.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format } from 'prettier';
import { parse } from 'yaml';
import { allRules } from '../src/suites/mcp-spec/check.ts';
import { levelLabels, linkOf } from '../src/suites/mcp-spec/rules/index.ts';
import { versions } from '../src/suites/mcp/connection/versions.ts';

export const pagePath = fileURLToPath(new URL('../docs/mcp-coverage.md', import.meta.url));

const { reasons, ...others } = parse(readFileSync(new URL('mcp-coverage.yaml', import.meta.url), 'utf8'));
export const untested = Object.values(others).flat();

const transportNames = { stdio: 'stdio', http: 'Streamable HTTP', sse: 'HTTP+SSE' };

const code = (text) => `\`${text}\``;
const link = (text, entry) => `[${text}](${linkOf(entry, entry.until ?? versions.at(-1))})`;

function table(head, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  return rows.length > 0 ? [head, head.map(() => '-'), ...rows].map(line).join('\n') : '';
}

function span({ since, until }) {
  if (since && (since === until || since === versions.at(-1))) return since;
  return [since && `from ${since}`, until && `to ${until}`].filter(Boolean).join(' ') || 'all';
}

function ruleRow(rule) {
  const { id, title, level, lower, runsEarlier, transports, needs } = rule;
  const where = [
    span(rule),
    transports?.map((name) => transportNames[name]).join(' or '),
    needs && `with ${code(needs)}`,
  ];
  const levels = [
    levelLabels[level],
    lower && `${levelLabels[lower.to]} ${lower.where}`,
    runsEarlier && 'unscored in earlier versions',
  ];
  return [code(id), link(title, rule), levels.filter(Boolean).join('; '), where.filter(Boolean).join('; ')];
}

function otherRow(entry) {
  const how = entry.official
    ? `Official suite: ${entry.official.map(code).join(', ')}`
    : `Not observable. ${reasons[entry.why]}`;
  return [link(entry.asks, entry), entry.level, span(entry), how];
}

export async function coveragePage() {
  const rules = allRules({ calls: [{ tool: 'TOOL' }] });
  const byArea = Map.groupBy(rules, ({ area }) => area);
  const official = untested.filter((entry) => entry.official).length;
  const sections = [...new Set([...byArea.keys(), ...Object.keys(others)])].flatMap((area) => [
    `## ${area}`,
    table(
      ['Tested here', 'Requirement', 'Level', 'Versions and conditions'],
      (byArea.get(area) ?? []).map(({ rule }) => ruleRow(rule)),
    ),
    table(
      ['Not tested here', 'Level', 'Versions', 'Who tests it, or why no one can'],
      (others[area] ?? []).map(otherRow),
    ),
  ]);
  const text = [
    '<!-- Written by `node scripts/mcp-coverage.mjs`. Edit the rules or scripts/mcp-coverage.yaml. -->',
    '# What the MCP specification asks of a server',
    `This page lists the requirements that bind a server, in our own words, with a link to each. [\`mcp-spec\`](mcp-spec.md) has ${rules.length} rules. Of the other requirements, ${official} are tested by the official suite on a server that has its fixtures, and ${untested.length - official} cannot be observed by a client that does no harm. Related sentences share a row, under the strongest level among them.`,
    'Only MUST is scored. It is also the level of a rule that tests whether something declared or listed works at all. "Advice" is what the text describes or implies with no keyword.',
    ...sections,
  ];
  return format(text.filter(Boolean).join('\n\n'), { parser: 'markdown' });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(pagePath, await coveragePage());
