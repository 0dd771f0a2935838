import { styleText } from 'node:util';
import type { TargetReport } from '../model/report.ts';
import { oneLine } from '../util/printable.ts';
import type { Verdict } from '../model/verdict.ts';

const colours = { passed: 'green', failed: 'red', blocked: 'yellow' } as const;

export const bold = (text: string) => styleText('bold', text);
export const dim = (text: string) => styleText('dim', text);

/** The verdict's word in its colour, padded so that a column of them lines up. */
export function verdictWord({ verdict }: Pick<Verdict, 'verdict'>): string {
  return styleText(colours[verdict], verdict.padEnd(7));
}

export function reasonText(result: Verdict): string {
  return result.verdict === 'blocked' ? `${result.reason.code}: ${oneLine(result.reason.detail, 160)}` : '';
}

/** Rows of a verdict, a name and a remark, in columns. */
export function verdictRows(rows: { result: Verdict; name: string; remark: string }[]): string[] {
  const named = rows.map((row) => ({ ...row, name: oneLine(row.name) }));
  const width = Math.min(
    56,
    named.reduce((widest, { name }) => Math.max(widest, name.length), 0),
  );
  return named.map(
    ({ result, name, remark }) =>
      `  ${verdictWord(result)}  ${remark ? `${name.padEnd(width)}  ${dim(remark)}` : name}`,
  );
}

/** Why a target's results do not count as usual. */
export function targetTerms({ selfReported, supersededBy, control, policy }: TargetReport): string[] {
  return [
    selfReported && 'self-reported',
    supersededBy && 'earlier release',
    control && `control for ${control}`,
    policy.reportOnly && 'report only',
  ].filter((term) => typeof term === 'string');
}
