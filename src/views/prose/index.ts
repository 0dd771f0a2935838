import type { Config } from '../../model/config.ts';
import { oneLine } from '../../model/printable.ts';
import type { Problem } from '../../model/problem.ts';
import { lineAt } from './passages.ts';
import { readPage, type Comment } from './read-page.ts';
import { createRules, type Finding } from './rules.ts';

const optOutHint = 'If it states no result, add the comment `verdicts-ignore: <reason>` to the line.';

const wording: Record<Finding['kind'], [what: string, remedy: string]> = {
  status: ['is a typed status', 'Derive it with `:verdict[claim-id]`.'],
  tally: ['is a typed tally', 'Derive it with `:count{target=…}`.'],
  assertion: ['asserts a result outside a claim block', 'Put it between `:::claim{id=…}` and `:::`.'],
};

/** Whether a line lies in a block that `verdicts sync` fills. A block that is never closed hides nothing. */
function syncedLines(comments: Comment[]): (line: number) => boolean {
  const markers = comments.filter(({ text }) => /^\s*verdicts:(?:start|end)\b/.test(text));
  const blocks = markers.flatMap((start, index) => {
    const end = markers[index + 1];
    return start.text.includes('verdicts:start') && end?.text.includes('verdicts:end') ? { start, end } : [];
  });
  return (line) => blocks.some(({ start, end }) => start.line <= line && line <= end.line);
}

/** An opt-out covers its own line or, where it has the line to itself, the next. */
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

/** Finds the statuses, tallies and assertions that someone typed into a page. `file` tells MDX from Markdown. */
export function guardProse(
  source: string,
  { file, config }: { file: string; config: Config['prose'] },
): Problem[] {
  let page: ReturnType<typeof readPage>;
  try {
    page = readPage(source, file.endsWith('.mdx'));
  } catch (error) {
    return [{ file, message: `is not valid MDX: ${oneLine((error as Error).message)}` }];
  }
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
  const unsound = exceptions.flatMap(({ line, reason, covers }) => {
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
  return [...typed, ...unsound].sort((a, b) => a.line - b.line);
}
