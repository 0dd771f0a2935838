import type { Config } from '../model/config.ts';
import { oneLine } from '../util/printable.ts';
import type { Problem } from '../util/problem.ts';
import type { Report } from '../model/report.ts';
import { parse } from '../site/directives/parse.ts';
import { directiveFaults } from './directive-faults.ts';
import { lineAt, notProse, readPage, type Comment } from './read-page.ts';
import { createRules, type Finding } from './rules.ts';

const optOutHint = 'If it states no result, add the comment `verdicts-ignore: <reason>` to the line.';

const wording: Record<Finding['kind'], [what: string, remedy: string]> = {
  status: ['is a typed status', 'Derive it with `:verdict[claim-id]`.'],
  tally: ['is a typed tally', 'Derive it with `:count{target=…}`.'],
  assertion: ['asserts a result outside a claim block', 'Put it between `:::claim{id=…}` and `:::`.'],
  directive: [
    'is not read as a directive here, and would be published as text',
    'Write it in the body or the description, with no space after the colons, and with a blank line between it and raw HTML. With two colons it needs a line of its own.',
  ],
};

/** A synced block within a line. The rest of that line is the author's. */
const syncedInline = /<!-- *verdicts:start\b.*?<!-- *verdicts:end *-->/g;

/** Whether a line lies in a block that `verdicts sync` fills. A block that is never closed hides nothing. */
function syncedLines(comments: Comment[]): (line: number) => boolean {
  const markers = comments.filter(({ text }) => /^\s*verdicts:(?:start|end)\b/.test(text));
  const blocks = markers.flatMap((start, index) => {
    const end = markers[index + 1];
    return start.text.includes('verdicts:start') && end?.text.includes('verdicts:end') ? { start, end } : [];
  });
  return (line) => blocks.some(({ start, end }) => start.line <= line && line <= end.line);
}

/** An opt-out comment applies to its own line. If it is alone on its line, it applies to the next one. */
function optOuts(comments: Comment[], source: string) {
  const lines = source.split('\n');
  return comments.flatMap(({ text, line }) => {
    const reason = /^\s*verdicts-ignore\b:?(.*)/s.exec(text)?.[1]?.trim();
    const standsAlone = /^\s*(?:<!--.*-->|\{\/\*.*\*\/\}|#\s*verdicts-ignore.*)\s*$/.test(
      lines[line - 1] ?? '',
    );
    const next = lines.findIndex((each, index) => index >= line && each.trim() !== '') + 1;
    return reason === undefined ? [] : { line, reason, covers: standsAlone ? next : line };
  });
}

const rulesByConfig = new WeakMap<Config['prose'], ReturnType<typeof createRules>>();

/** Finds typed statuses, and directives that would not do their job. `file` tells MDX from Markdown. */
export function guardProse(
  document: string,
  { file, config, report }: { file: string; config: Config['prose']; report?: Report },
): Problem[] {
  const source = document.replace(/^\uFEFF/, '').replace(syncedInline, notProse);
  let root: ReturnType<typeof parse>;
  try {
    root = parse(source, file.endsWith('.mdx'));
  } catch (error) {
    return [{ file, message: `is not valid MDX: ${oneLine((error as Error).message)}` }];
  }
  const page = readPage(root);
  const findIn = rulesByConfig.get(config) ?? createRules(config);
  rulesByConfig.set(config, findIn);
  const isSynced = syncedLines(page.comments);
  const findings = page.passages
    .flatMap((passage) =>
      findIn(passage).map((finding) => ({ ...finding, line: lineAt(passage, finding.offset) })),
    )
    .filter(({ line }) => !isSynced(line));

  const exceptions = optOuts(page.comments, source);
  const typed = findings
    .filter(({ line }) => !exceptions.some(({ covers, reason }) => reason && covers === line))
    .map(({ kind, text, line }) => {
      const [what, remedy] = wording[kind];
      return { file, line, message: `"${oneLine(text)}" ${what}`, hint: `${remedy} ${optOutHint}` };
    });
  const badOptOuts = exceptions.flatMap(({ line, reason, covers }) => {
    if (!reason)
      return {
        file,
        line,
        message: 'this opt-out gives no reason',
        hint: 'Write `verdicts-ignore: <reason>`.',
      };
    if (findings.some((finding) => finding.line === covers)) return [];
    return { file, line, message: 'this opt-out is not needed', hint: 'Remove it.' };
  });
  const faults = directiveFaults(root, source, report).map((fault) => ({ ...fault, file }));
  return [...typed, ...badOptOuts, ...faults].sort((a, b) => a.line - b.line);
}
