import type { roles } from '../model/target.ts';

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
