import { Option, type Command } from 'commander';
import { formatNames, loadFormat, targetSchema } from '../suites/index.ts';
import { expandPaths } from '../suites/reading/paths.ts';
import { InputError } from '../util/problem.ts';
import { expandTarget, roles, type Target } from '../model/target.ts';
import { reportOfReading } from '../report/report.ts';
import { redactError, redactReading } from '../record/redact/redact-reading.ts';
import { createRedactor } from '../record/redact/redact.ts';
import { secretsOf } from '../record/redact/secrets.ts';
import { statusText } from '../terminal/status.ts';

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
  const { format, role, protocol } = options;
  const reader = await loadFormat(format);
  const settings = targetSchema(reader).parse({
    format,
    role,
    protocol: protocol || undefined,
    ...(await mappingOf(options)),
  });
  const [target] = expandTarget(format, settings, reader) as [Target];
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
    .addOption(
      new Option('--format <format>', 'the format of the files').choices(formatNames).makeOptionMandatory(),
    )
    .addOption(new Option('--role <role>', 'the subject’s side of the protocol').choices(roles))
    .option('--protocol <version>', 'the protocol version that was tested')
    .option('--mapping <file>', 'for --format json: a YAML or JSON file that holds the mapping')
    .option('--json', 'print the Report as JSON')
    .option('--all', 'list every scenario, not only those that need a look')
    .addHelpText('after', '\nExample:\n  verdicts read report.xml --format junit --all')
    .action(read);
}
