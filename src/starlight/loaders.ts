import type { Loader } from 'astro/loaders';
import type { Report } from '../model/report.ts';
import { currentSite } from './shared.ts';

export { verdictsLoader } from './docs-loader.ts';

function reportLoader(name: string, select: (report: Report) => { id: string }[]): Loader {
  return {
    name: `starlight-verdicts-${name}`,
    async load({ store, parseData }) {
      store.clear();
      for (const data of select(currentSite().context.report)) {
        store.set({ id: data.id, data: await parseData({ id: data.id, data }) });
      }
    },
  };
}

/** Loads each target's verdict, counts and run, for `targetSchema`. Its scenarios stay in `status.json`. */
export function targetsLoader(): Loader {
  return reportLoader('targets', ({ targets }) =>
    targets.map((target) => ({ ...target, scenarios: undefined })),
  );
}

/** Loads each claim with its verdict, for `claimSchema`. */
export function claimsLoader(): Loader {
  return reportLoader('claims', ({ claims }) => claims);
}
