import { confirm, isCancel, select, text } from '@clack/prompts';
import { InputError } from '../util/problem.ts';
import { formatNames, loadFormat } from '../suites/index.ts';
import { defaultFormat, type Question } from '../suites/setup.ts';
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

const commandQuestion: Question = {
  key: 'command',
  message: 'Which command runs it? (None, to ingest results.)',
  placeholder: 'pytest --junitxml=$VERDICTS_OUT/report.xml',
  isOptional: true,
};

/** The format, unless it is the default, and the questions that follow. */
async function askSubject(): Promise<{ format?: string; questions: Question[] }> {
  const names = [...new Set([defaultFormat, ...formatNames])];
  const formats = await Promise.all(
    names.map(async (name) => ({ name, setup: await (await loadFormat(name)).setup?.() })),
  );
  const subjects = formats.flatMap(({ name, setup }) =>
    Object.entries(setup?.subjects ?? {}).map(([label, questions]) => ({
      label,
      value: { format: name === defaultFormat ? undefined : name, questions },
    })),
  );
  const other = {
    label: 'Something else, with a suite of its own',
    value: { format: undefined, questions: [] },
  };
  const subject = await answered(select({ message: 'What is tested?', options: [...subjects, other] }));
  if (subject !== other.value) return subject;
  const options = formats
    .filter(({ setup }) => !setup?.subjects)
    .map((value) => ({ label: value.name, value }));
  const { name, setup } = await answered(select({ message: 'In what format does it report?', options }));
  return { format: name, questions: setup?.questions ?? [commandQuestion] };
}

export async function askQuestions(given: Answers, folderName: string): Promise<Answers> {
  const { format, questions } = await askSubject();
  const answers: Answers = { ...given, format };
  for (const { key, message, placeholder, isOptional } of questions)
    answers[key] = await ask(message, placeholder, !isOptional);
  return {
    ...answers,
    title: given.title ?? (await ask('What is the site’s title?', `${folderName} status`, false)),
    github:
      given.github ?? (await answered(confirm({ message: 'Add GitHub workflows?', initialValue: false }))),
  };
}
