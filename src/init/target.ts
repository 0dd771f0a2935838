import { InputError } from '../util/problem.ts';
import { isSecretName } from '../record/redact/recognise.ts';
import type { Answers } from './answers.ts';

/** A target as it will be written. */
export type DraftTarget = Record<string, unknown> & {
  format: string;
  role?: string;
  protocol?: string | string[];
};

export const scoredProtocols = ['2025-11-25', '2026-07-28'];

/** verdicts.yaml is committed, so it names a secret by its variable. */
function refuseSecret(what: string, value: string | null, example: string): void {
  if (!value || /\$\{\w+\}/.test(value)) return;
  throw new InputError({
    message: `${what} would be written to verdicts.yaml as it is`,
    hint: `Name a variable in single quotes, such as ${example}, and set it when you run.`,
  });
}

function checkUrl(url: string): void {
  const parsed = URL.parse(url.replace(/:\$\{\w+\}(?=\/|$)/, ':1'));
  if (!url.startsWith('${') && !parsed?.hostname) {
    throw new InputError({
      message: `"${url}" is not a URL`,
      hint: 'Write it like http://127.0.0.1:3000/mcp.',
    });
  }
  const password = parsed?.password.replace('$%7B', '${').replace('%7D', '}') ?? '';
  refuseSecret('the URL’s password', password, "'https://user:${PASSWORD}@example.com/mcp'");
  for (const [name, value] of parsed?.searchParams ?? []) {
    if (isSecretName(name)) refuseSecret(`the URL’s "${name}"`, value, `'…?${name}=\${API_KEY}'`);
  }
}

function parseHeader(header: string): [string, string] {
  const [, name, value] = /^([\w-]+):\s*(.+)$/.exec(header) ?? [];
  if (!name || !value) throw new InputError({ message: 'a header is written as "Name: value"' });
  if (isSecretName(name)) refuseSecret(`the header ${name}`, value, `'${name}: Bearer \${API_KEY}'`);
  return [name, value];
}

const mapping = {
  list: 'results',
  id: 'id',
  outcome: 'status',
  detail: 'message',
  outcomes: { passed: 'passed', failed: 'failed', skipped: 'blocked' },
};

/** The first target's name and settings. */
export function draftTarget(answers: Answers): [name: string, DraftTarget] {
  const { format = 'mcp', start, stdio, url, command } = answers;
  if (url) checkUrl(url);
  const headers = answers.header && Object.fromEntries(answers.header.map(parseHeader));
  const protocol = answers.protocol?.length === 1 ? answers.protocol[0] : answers.protocol;
  const given = { format, role: answers.role, protocol, start, stdio, url, headers, command };
  if (format === 'mcp') {
    const role = answers.role ?? (command ? 'client' : 'server');
    const address = url ?? (start && 'http://127.0.0.1:${PORT}/mcp');
    return [role, { ...given, role, protocol: protocol ?? scoredProtocols[0], url: address }];
  }
  if (format !== 'exit-code')
    return ['tests', { ...given, mapping: format === 'json' ? mapping : undefined }];
  if (!command)
    throw new InputError({
      message: 'the format exit-code needs `--command`',
      hint: 'Its exit status is the result.',
    });
  return [
    'checks',
    { ...given, command: undefined, checks: [{ id: 'main', title: 'The command exits 0', command }] },
  ];
}
