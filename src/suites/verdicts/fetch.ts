import { resolve } from 'node:path';
import { z } from 'zod';
import { commitHash } from '../../model/fields.ts';
import { isSameRelease, releaseName } from '../../model/release.ts';
import { clockSkew, type Provenance } from '../../model/run.ts';
import type { RecordedReason } from '../../model/verdict.ts';
import type { Execution, RunContext } from '../../process/runner.ts';
import { checkData, parseData } from '../../store/published/data.ts';
import { outlineSchema } from '../../store/published/report.ts';
import { isUrl, findPublished, shownSource } from '../../store/published/source.ts';
import { safeName } from '../../util/names.ts';
import { oneLine } from '../../util/printable.ts';
import { InputError } from '../../util/problem.ts';
import type { ImportSettings } from './index.ts';
import {
  address,
  factsOf,
  isStale,
  message,
  name,
  reasonSchema,
  recordedReason,
  releases,
  scenarioSchema,
} from './results.ts';

const optionalName = name.optional();
const scenariosSchema = z.object({ scenarios: z.array(scenarioSchema) });

const targetSchema = z.object({
  version: optionalName,
  release: releaseName.optional().catch(undefined),
  earlierReleases: releases.optional().catch(undefined),
  control: z.undefined('is set: a control tests a broken build on purpose').optional(),
  evidenceUrl: address,
  incomplete: reasonSchema.optional(),
  freshness: z.object({ state: z.string(), detail: message }).optional(),
  policy: z.object({ maxAge: z.number().optional() }).optional(),
  counts: z.object({ scenarios: z.record(z.string(), z.number()) }).optional(),
  groups: z.array(z.object({ id: name, url: address })).default([]),
  run: z
    .object({
      startedAt: z.iso
        .datetime({ offset: true })
        .refine(
          (time) => Date.parse(time) <= Date.now() + clockSkew,
          'is in the future, so the run would never age',
        )
        .transform((time) => new Date(time).toISOString()),
      timeSource: optionalName,
      suite: z.object({ name, version: optionalName, commit: optionalName }).optional(),
      subject: z.object({ name: optionalName, version: optionalName }).optional(),
      commit: z.string().regex(commitHash).optional().catch(undefined),
      dirty: z.boolean().optional(),
      ...{ protocol: optionalName, role: optionalName, platform: optionalName },
      ci: address,
      blocked: reasonSchema.optional(),
    })
    .optional(),
});

type Imported = NonNullable<Provenance['imported']>;

const nothing = (imported: Imported, blocked: RecordedReason): Execution => ({
  facts: { scenarios: [] },
  provenance: { imported, blocked },
});

async function read(
  source: string,
  imported: Imported,
  context: RunContext<ImportSettings>,
): Promise<Execution> {
  const site = await findPublished(source, context.signal);
  const origin = { file: imported.from, hint: '' };
  const { targets } = parseData(outlineSchema, site.bytes, origin);
  const found = targets.find(({ id }) => id === imported.target);
  if (!found) {
    const ids = oneLine(targets.map(({ id }) => id).join(', '), 300);
    return nothing(imported, {
      code: 'not-run',
      detail: `The site has no target "${imported.target}". It has: ${ids}.`,
    });
  }
  const theirs = checkData(targetSchema, found, origin);
  const { run, version, incomplete, freshness, policy, counts, groups } = theirs;
  if (!run) return nothing(imported, { code: 'not-run', detail: 'The site has no run of this target.' });
  const { startedAt, timeSource, blocked: stopped, ...rest } = run;
  const subject = { ...run.subject, version: version ?? run.subject?.version };
  const { release } = context.target;
  if (release && !isSameRelease(release, subject.version)) {
    const detail = `The site reports ${subject.version ?? 'no version'}, and this target is for ${release}.`;
    return nothing(imported, { code: 'not-run', detail });
  }

  const { scenarios } =
    found.scenariosUrl && !found.scenarios
      ? parseData(scenariosSchema, await site.linked(found.scenariosUrl), {
          ...origin,
          file: found.scenariosUrl,
        })
      : checkData(scenariosSchema, found, origin);
  const promised = Object.values(counts?.scenarios ?? {}).reduce((sum, size) => sum + size, 0);
  const held = scenarios.filter(({ scored }) => scored).length;
  const short = held < promised && {
    code: 'no-result',
    detail: `The site counts ${promised} scenarios, and lists ${held}.`,
  };
  const blocked = incomplete ?? stopped ?? short;
  const isOutdated =
    freshness?.state === 'stale' || scenarios.some((each) => [each, ...each.checks].some(isStale));
  // Checked here, since a site that is no longer rebuilt still calls its passes fresh.
  const hasLapsed = Date.now() - Date.parse(startedAt) > (policy?.maxAge ?? Infinity);
  const lapse = hasLapsed ? 'Its passes last no longer than its `maxAge`, which is over.' : undefined;
  const evidenceUrl = site.home && `${site.home}evidence/${safeName(imported.target)}/`;
  return {
    facts: factsOf(scenarios, groups),
    provenance: {
      ...rest,
      subject,
      notices:
        timeSource === 'ingest'
          ? ['That site knows when it recorded this run, and not when it ran.']
          : undefined,
      blocked: blocked ? recordedReason(blocked) : undefined,
      imported: {
        ...imported,
        startedAt,
        releases: theirs.earlierReleases?.concat(theirs.release ?? []),
        evidenceUrl: theirs.evidenceUrl ?? evidenceUrl,
        stale: isOutdated ? freshness?.detail || 'Its passes are stale.' : lapse,
      },
    },
  };
}

/** Imports one target. Whatever is wrong with the other site is recorded as a run with no results. */
export async function importTarget(context: RunContext<ImportSettings>): Promise<Execution> {
  const { from = '', target = '' } = context.target;
  const source = context.interpolate(from);
  const imported = { from: shownSource(source), target: context.interpolate(target) };
  context.progress(`reading ${imported.from}`);
  try {
    return await read(isUrl(source) ? source : resolve(context.project.root, source), imported, context);
  } catch (error) {
    const [problem] = error instanceof InputError ? error.problems : [];
    const { code = String(error) } = error as NodeJS.ErrnoException;
    const why = problem?.message ?? (code === 'ENOENT' ? 'a file is missing' : code);
    const detail = oneLine(`Nothing was imported from ${imported.from}: ${why.replace(/\.$/, '')}.`, 500);
    return nothing(imported, { code: 'no-result', detail });
  }
}
