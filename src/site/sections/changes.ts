import type { ResultChange } from '../../model/changes.ts';
import { changesNodes } from '../changes/document.ts';
import { claimHref } from '../claims/capabilities.ts';
import { paragraph, type Block, type Blocks } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { pageBytes, weigh } from '../parts/paging.ts';
import type { ViewContext } from '../types.ts';

export function changes(context: ViewContext): Blocks {
  const { changes: found } = context;
  if (!found) return paragraph('This build was not compared with a base.');
  const link = ({ claim, target, scenario }: ResultChange) =>
    claim === undefined ? target && scenarioHref(context, target, scenario) : claimHref(context, claim);
  const listing = (rows: number): Block[] => {
    const nodes = changesNodes(found, { link, rows });
    return weigh(nodes) > pageBytes && rows > 20 ? listing(rows / 2) : nodes;
  };
  return listing(640);
}
