import { Option, type Command } from 'commander';
import { expandTarget, roles, type Target } from '../model/target.ts';
import { redactError, redactReading } from '../record/redact/redact-reading.ts';
import { createRedactor } from '../record/redact/redact.ts';
import { secretsOf } from '../record/redact/secrets.ts';
import { reportOfReading } from '../report/report.ts';
import { formatNames, loadFormat, resolveFormat, targetSchema, unknownFormatHint } from '../suites/index.ts';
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

async function mappingOf({ format, mapping }: Options): Promise<object> {
  if ((format === 'json') !== (mapping !== undefined)) {
    const hint = 'The file holds what a target has under `mapping`: list, id, outcome, outcomes and so on.';
    throw new InputError({ message: '--format json and --mapping FILE go together', hint });
  }
  if (mapping === undefined) return {};
  const { parseYamlFile } = await import('../util/yaml.ts');
  const { mappingSchema } = await import('../suites/json.ts');
  return { mapping: parseYamlFile(mapping, mapping, mappingSchema).value };
}

async function read(patterns: string[], options: Options) {
  const { role, protocol } = options;
  const format = await resolveFormat(options.format, process.cwd());
  if (!format)
    throw new InputError({
      message: `--format cannot be "${options.format}"`,
      hint: unknownFormatHint(options.format),
    });
  const reader = await loadFormat(format);
  const settings = targetSchema(reader).parse({
    format,
    role,
    protocol: protocol || undefined,
    ...(await mappingOf(options)),
  });
  const [target] = expandTarget(formatNames.includes(format) ? format : 'files', settings, reader) as [
    Target,
  ];
  const root = process.cwd();
  const redactor = createRedactor(secretsOf(target), root);
  try {
    const reading = await reader.read(await expandPaths(patterns), target, root);
    const report = await reportOfReading(target, redactReading(reading, redactor), root);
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
    .option('--mapping <file>', 'for --format json: a YAML or JSON file that holds the mapping')
    .option('--json', 'print the Report as JSON')
    .option('--all', 'list every scenario, not only those that need a look')
    .addHelpText('after', '\nExample:\n  verdicts read report.xml --format junit --all')
    .action(read);
}
