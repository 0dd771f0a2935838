import { join } from 'node:path';
import { slug } from 'github-slugger';
import { Document, isScalar, visit } from 'yaml';
import type { Project } from '../model/project.ts';
import type { DraftClaim } from '../suites/setup.ts';
import { pathFrom } from '../util/paths.ts';

/** The first lines of a file in `folder`, which point editors to its schema. */
export function heading(folder: string, root: string, schema: string, comment: string): string {
  const reference = pathFrom(folder, join(root, '.verdicts/schemas', `${schema}.json`));
  return `# yaml-language-server: $schema=${encodeURI(reference)}\n${comment && `# ${comment}\n`}`;
}

/** YAML with short lists on one line, and a comment above each key that `comments` names. */
export function yamlText(value: unknown, comments: Record<string, string> = {}): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_key, list) {
      list.flow = list.items.every(isScalar) && JSON.stringify(list).length < 100;
    },
    Pair(_key, { key }) {
      if (isScalar(key) && Object.hasOwn(comments, String(key.value)))
        key.commentBefore = ` ${comments[String(key.value)]}`;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

export const configComments = {
  dirs: 'The usual folders were taken.',
  start: 'Gets PORT, and is stopped after the run.',
  baseline: 'The suite’s own list of expected failures.',
};

export const claimsComment =
  'Capabilities, each tied to its evidence. A claim has no status: its verdict is derived.';

export const baselineComment =
  'Results that are known not to pass, each with its reason. `verdicts baseline` adds them.';

type ClaimWithId = DraftClaim & { id?: string };

/** One claim for each area of the suite's scored scenarios, or one for the whole of a suite that has no list. */
function usualClaims({ targets, known }: Project): ClaimWithId[] {
  return [...Map.groupBy(targets, ({ name }) => name)].flatMap(([target, versions]): ClaimWithId[] => {
    const scored = versions.flatMap(({ id }) => known.get(id) ?? []).filter(({ scored }) => scored);
    if (scored.length === 0) return [{ id: target, title: 'The whole suite', evidence: [{ target }] }];
    return [...Map.groupBy(scored, ({ group }) => group ?? 'Other')].map(([title, scenarios]) => ({
      title,
      evidence: [{ target, scored: true, scenarios: [...new Set(scenarios.map(({ id }) => id))] }],
    }));
  });
}

export function firstClaims(project: Project, drafted: DraftClaim[] = usualClaims(project)): object[] {
  return drafted.map((claim) => ({ id: slug(claim.title), ...claim }));
}
