import { Option, type Command } from 'commander';
import type { z } from 'zod';
import { expandTarget, roles, type Target } from '../model/target.ts';
import { redactError, redactReading } from '../record/redact/redact-reading.ts';
import { createRedactor } from '../record/redact/redact.ts';
import { secretsOf } from '../record/redact/secrets.ts';
import { reportOfUnstored } from '../report/report.ts';
import type { Format } from '../suites/format.ts';
import { formatNames, loadFormat, requireFormat, targetSchema } from '../suites/index.ts';
import { expandPaths } from '../suites/reading/files.ts';
import { statusText } from '../terminal/status.ts';
import { InputError } from '../util/problem.ts';

interface Options {
  format: string;
  role?: string;
  protocol?: string;
  mapping?: string;
  json?: boolean;
  all?: boolean;
}

/** The format's `mapping` setting, from the file that `--mapping` names. */
async function mappingOf({ settings }: Format, { format, mapping: file }: Options): Promise<object> {
  if (file === undefined) return {};
  const schema = settings?.shape.mapping as z.ZodType | undefined;
  if (!schema) throw new InputError({ message: `--mapping has no effect on the format ${format}` });
  const { parseYamlFile } = await import('../util/yaml.ts');
  return { mapping: parseYamlFile(file, file, schema).value };
}

async function read(patterns: string[], options: Options) {
  const { role, protocol } = options;
  const root = process.cwd();
  const format = await requireFormat(options.format, root);
  const reader = await loadFormat(format);
  const settings = targetSchema(reader).parse({
    format,
    role,
    protocol: protocol || undefined,
    ...(await mappingOf(reader, options)),
  });
  const [target] = expandTarget(formatNames.includes(format) ? format : 'files', settings, reader) as [
    Target,
  ];
  const redactor = createRedactor(secretsOf(target), root);
  try {
    const reading = await reader.read(await expandPaths(patterns), target, root);
    const report = await reportOfUnstored([{ target, ...redactReading(reading, redactor) }], root);
    process.stdout.write(`${options.json ? JSON.stringify(report) : statusText(report, options)}\n`);
  } catch (error) {
    throw redactError(error, redactor);
  }
}

export default function define(command: Command): void {
  command
    .argument('<path...>', 'files, folders or globs, which together are one run')
    .requiredOption('--format <format>', `the format of the files: ${formatNames.join(', ')}, or your own`)
    .addOption(new Option('--role <role>', 'the subject’s side of the protocol').choices(roles))
    .option('--protocol <version>', 'the protocol version that was tested')
    .option('--mapping <file>', 'a YAML or JSON file that holds the `mapping`, for a format that needs one')
    .option('--json', 'print the Report as JSON')
    .option('--all', 'list every scenario, not only those that need a look')
    .addHelpText('after', '\nExample:\n  verdicts read report.xml --format junit --all')
    .action(read);
}
