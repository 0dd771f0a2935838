import { scenariosOfAny } from '../../judge/compare.ts';
import { areaIn } from '../../judge/lookup.ts';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import type { Tally } from '../../model/verdict.ts';
import { memo } from '../../util/memo.ts';
import type { Family } from './families.ts';

export interface Area {
  id: string;
  url?: string;
  scenarios: ScenarioResult[];
}

/** One table of a matrix: the scored scenarios of a family, or its unscored ones. */
export interface Sheet {
  family: Family;
  scored: boolean;
  /** In the suite's order. */
  areas: Area[];
}

/** A target's figures for one area of a sheet, or for all of it. */
export function countsOf(target: TargetReport, { scored }: Sheet, area?: Area): Tally | undefined {
  if (area) return areaIn(target, area.id, scored)?.counts;
  return (scored ? target.counts : target.counts.unscored).scenarios;
}

export const sheetsOf = memo((family: Family): Sheet[] =>
  [true, false].flatMap((scored) => {
    const byArea = Map.groupBy(scenariosOfAny(family.targets, scored), ({ group }) => group ?? '');
    const areas = [...byArea].map(([id, scenarios]) => ({
      id,
      url: family.targets.map((target) => areaIn(target, id, scored)?.url).find(Boolean),
      scenarios,
    }));
    return areas.length > 0 ? { family, scored, areas } : [];
  }),
);
