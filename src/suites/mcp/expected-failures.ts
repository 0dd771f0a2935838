import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isMap, isScalar, isSeq } from 'yaml';
import type { BaselineEntry } from '../../model/baseline.ts';
import type { Target } from '../../model/target.ts';
import { pathFrom } from '../../util/paths.ts';
import { InputError, throwIfAny, type Place, type Problem } from '../../util/problem.ts';
import { readYaml } from '../../util/yaml.ts';

const sections = ['server', 'client'];

function commentText(line: string): string | undefined {
  return /^\s*#+(.*)$/.exec(line)?.[1]?.trim();
}

/** The comment above the unbroken group of entries that holds this line. */
function commentAbove(lines: string[], line: number): string {
  let index = line - 2;
  while (/^\s*-/.test(lines[index] ?? '')) index--;
  // A comment right above the section's key explains the entries that follow the key directly.
  if (/^\w+:\s*$/.test(lines[index] ?? '')) index--;
  const comment: string[] = [];
  for (let text; (text = commentText(lines[index] ?? '')) !== undefined; index--) comment.unshift(text);
  const prose = comment.filter((text) => !/^(?:yaml-language-server:|SPDX-|Copyright\b)/.test(text));
  return prose.join(' ').replace(/\s+/g, ' ').trim();
}

/** Reads a suite's own expected-failures file: `scenario` or `scenario:check` under `server:` and `client:`. */
export function loadExpectedFailures(
  target: Target,
  file: string,
  root: string,
  place: Place,
): BaselineEntry[] {
  const path = resolve(root, file);
  if (!existsSync(path)) throw new InputError({ ...place, message: `there is no file "${file}"` });
  const { document, text, placeOf } = readYaml(path, pathFrom(root, path));
  if (!isMap(document.contents) || !sections.some((section) => document.has(section))) {
    throw new InputError({
      ...placeOf([]),
      message: 'has neither `server:` nor `client:`, so it is not an expected-failures file',
      hint: 'List entries under one of these keys, or take `baseline` out of the target.',
    });
  }
  const section = target.role ?? 'server';
  const list = document.get(section);
  if (list === undefined || list === null) return [];
  if (!isSeq(list)) throw new InputError({ ...placeOf([section]), message: `\`${section}\` must be a list` });

  const lines = text.split('\n');
  const problems: Problem[] = [];
  const entries = list.items.flatMap((item, index): BaselineEntry[] => {
    const at = placeOf([section, index]);
    if (!isScalar(item) || typeof item.value !== 'string' || item.value.includes('*')) {
      const hint = 'Use no wildcard, and no space after the colon.';
      problems.push({ ...at, message: 'an entry is an exact `scenario` or `scenario:check`', hint });
      return [];
    }
    const [scenario = '', ...check] = item.value.split(':');
    const reason = [commentAbove(lines, at.line ?? 1), item.comment?.trim()].filter(Boolean).join(' ');
    return [
      {
        target: target.name,
        scenario,
        check: check.join(':') || undefined,
        expect: 'not-passed',
        class: 'unclassified',
        reason,
        reviewedOn: target.baselineReviewedOn,
        place: at,
      },
    ];
  });
  throwIfAny(problems);
  return entries;
}
