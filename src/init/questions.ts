import { confirm, isCancel, select, text } from '@clack/prompts';
import { InputError } from '../util/problem.ts';
import { formatNames } from '../suites/index.ts';
import type { Answers } from './answers.ts';

async function answered<Value>(question: Promise<Value>): Promise<Exclude<Value, symbol>> {
  const value = await question;
  if (isCancel(value)) throw new InputError({ message: 'stopped, and nothing was written' });
  return value as Exclude<Value, symbol>;
}

async function ask(message: string, placeholder: string, isRequired = true): Promise<string | undefined> {
  const validate = (value = '') => (isRequired && !value.trim() ? 'This one needs an answer.' : undefined);
  return (await answered(text({ message, placeholder, validate }))).trim() || undefined;
}

async function askSuite(): Promise<Answers> {
  const options = formatNames.filter((name) => name !== 'mcp').map((value) => ({ value }));
  const format = await answered(select({ message: 'In what format does it report?', options }));
  const command =
    format === 'exit-code'
      ? await ask('Which command checks it?', 'make interop')
      : await ask(
          'Which command runs it? (None, to ingest results.)',
          'pytest --junitxml=$VERDICTS_OUT/report.xml',
          false,
        );
  return { format, command };
}

const subjects: Record<string, () => Promise<Answers>> = {
  'An MCP server that a command starts, over HTTP': async () => ({
    start: await ask('Which command starts it? It gets PORT.', 'python server.py'),
    url: await ask('Where does it listen?', 'http://127.0.0.1:${PORT}/mcp', false),
  }),
  'An MCP server over stdio': async () => ({
    stdio: await ask('Which command starts it?', './server --stdio'),
  }),
  'An MCP server that is already running': async () => ({
    url: await ask('At which URL?', 'http://127.0.0.1:3000/mcp'),
  }),
  'An MCP client': async () => ({
    command: await ask('Which command runs it? It gets a URL.', 'node client.js'),
  }),
  'Something else, with a suite of its own': askSuite,
};

export async function askQuestions(given: Answers, folderName: string): Promise<Answers> {
  const options = Object.entries(subjects).map(([label, value]) => ({ label, value }));
  const askSubject = await answered(select({ message: 'What is tested?', options }));
  return {
    ...given,
    ...(await askSubject()),
    title: given.title ?? (await ask('What is the site’s title?', `${folderName} status`, false)),
    github:
      given.github ?? (await answered(confirm({ message: 'Add GitHub workflows?', initialValue: false }))),
  };
}
