// A reader that the user brings. Its module is loaded only to read files, so judging and building never run it.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { resolve as resolveImport } from 'import-meta-resolve';
import { z } from 'zod';
import { recordedCodeSchema } from '../../model/verdict.ts';
import { describeIssues, listingValidKeys } from '../../util/issues.ts';
import { oneLine } from '../../util/printable.ts';
import { InputError } from '../../util/problem.ts';
import { valueAt } from '../../util/value-at.ts';
import type { Format } from '../format.ts';
import { addScenario, cleanName, noteOmission, noteTime, testCheck } from '../reading/collector.ts';
import { NotAReport, readReports } from '../reading/reports.ts';
import { refuseUnusedSettings } from '../reading/settings.ts';
import type { FileFacts, ResultFormat } from './types.ts';

const settings = z.object({
  options: z.record(z.string(), z.json()).optional().describe('Settings for a format of your own.'),
});

const optionalText = z.string().optional();
const factsSchema: z.ZodType<FileFacts> = z.strictObject({
  tests: z.array(
    z.strictObject({
      id: z.string().regex(/\S/, 'must not be empty'),
      outcome: z.enum(['success', 'failure', 'warning', 'untested']),
      ...{ title: optionalText, group: optionalText, raw: optionalText, message: optionalText },
      ...{ url: optionalText, groupUrl: optionalText },
      code: recordedCodeSchema.optional(),
    }),
  ),
  incomplete: optionalText,
  time: optionalText,
});

const wordsOf = (error: unknown) => oneLine(String(valueAt(error, ['message']) ?? error), 300);

/** The address of a format's module, if it is there. `format` is a path, or `npm:` and a package's name. */
export function locateModule(format: string, root: string): string | undefined {
  if (!format.startsWith('npm:')) {
    const path = resolve(root, format);
    return existsSync(path) ? pathToFileURL(path).href : undefined;
  }
  try {
    return resolveImport(format.slice('npm:'.length), pathToFileURL(join(root, 'verdicts.yaml')).href);
  } catch {
    return undefined;
  }
}

async function loadModule(format: string, root: string): Promise<ResultFormat> {
  const refusal = (message: string, hint?: string) =>
    new InputError({ message: `the format ${format} ${message}`, hint });
  const address = locateModule(format, root);
  if (!address)
    throw refusal(
      'is not there',
      format.startsWith('npm:') ? 'Install the package in the project.' : 'Check the path.',
    );
  const module: unknown = await import(address).catch((error: unknown) => {
    throw refusal(`cannot be loaded: ${wordsOf(error)}`);
  });
  const reader = valueAt(module, ['default']) as Partial<ResultFormat> | undefined;
  if (typeof reader?.read === 'function' && z.array(z.string()).min(1).safeParse(reader.extensions).success)
    return reader as ResultFormat;
  throw refusal(
    'is no reader',
    "Its default export must be like { extensions: ['.json'], read(text) { … } }.",
  );
}

const loadRunner = () => import('../commands/command.ts');

export default {
  settings,
  validate: refuseUnusedSettings,
  async run(context) {
    // A reader that cannot be loaded is a mistake in the settings, and no result of the run.
    await loadModule(context.target.format, context.project.root);
    return (await loadRunner()).runCommand(context);
  },
  async read(paths, { format, options = {} }, root) {
    const reader = await loadModule(format, root);

    function factsOf(file: string, text: string): FileFacts {
      let given: unknown;
      try {
        given = reader.read(text, { file, options });
      } catch (error) {
        throw new InputError({
          file,
          line: z.int().safeParse(valueAt(error, ['line'])).data,
          message: wordsOf(error),
        });
      }
      if (given === undefined) throw new NotAReport({ file, message: `is not in the format ${format}` });
      if (given instanceof Promise) {
        given.catch(() => undefined);
        throw new InputError({
          file,
          message: `${format} gave a promise`,
          hint: 'Its `read` must not be async.',
        });
      }
      const { data, error } = factsSchema.safeParse(given, listingValidKeys);
      if (data) return data;
      const issues = describeIssues(error, given).slice(0, 5);
      throw new InputError(
        issues.map(({ message, hint }) => ({ file, message: `in what ${format} gave, ${message}`, hint })),
      );
    }

    return readReports(paths, {
      extensions: reader.extensions.map((extension) => extension.toLowerCase()),
      parse({ file, text }, collector) {
        const { tests, incomplete, time } = factsOf(file, text());
        for (const { id, title, group, url, groupUrl, outcome, raw, message, code } of tests) {
          const check = testCheck(outcome, cleanName(raw) || outcome, message);
          if (outcome === 'untested' && code) check.code = code;
          const names = { title: cleanName(title) || undefined, group: cleanName(group) || undefined };
          addScenario(collector, {
            id: cleanName(id) || '(unnamed)',
            ...names,
            url,
            groupUrl,
            checks: [check],
          });
        }
        if (incomplete !== undefined) noteOmission(collector, { kind: 'runner-error', text: incomplete });
        noteTime(collector, time);
      },
    });
  },
} satisfies Format<z.output<typeof settings>>;
