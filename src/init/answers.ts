import type { roles } from '../model/target.ts';
import { defaultFormat, protocolSetting, type DraftTarget } from '../suites/setup.ts';
import { InputError } from '../util/problem.ts';
import { isSecretName } from '../util/recognise-secrets.ts';

/** What `init` was told, by flags or by questions. */
export interface Answers {
  format?: string;
  url?: string;
  stdio?: string;
  start?: string;
  command?: string;
  role?: (typeof roles)[number];
  protocol?: string[];
  header?: [name: string, value: string][];
  title?: string;
  site?: string;
  github?: boolean;
  /** False to write the files without trying the server first. */
  trial?: boolean;
}

export function namesSubject({ format, url, stdio, start, command, role, protocol }: Answers): boolean {
  return Boolean(format ?? url ?? stdio ?? start ?? command ?? role ?? protocol);
}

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

/** The flags as a target's settings. */
export function givenTarget(answers: Answers): DraftTarget {
  const { format = defaultFormat, role, start, stdio, url, command, header } = answers;
  if (url) checkUrl(url);
  for (const [name, value] of header ?? [])
    if (isSecretName(name)) refuseSecret(`the header ${name}`, value, `'${name}: Bearer \${API_KEY}'`);
  const protocol = answers.protocol && protocolSetting(answers.protocol);
  return {
    format,
    role,
    protocol,
    start,
    stdio,
    url,
    headers: header && Object.fromEntries(header),
    command,
  };
}
