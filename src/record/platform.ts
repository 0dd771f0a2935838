import { existsSync, readFileSync } from 'node:fs';
import { release, type, version } from 'node:os';
import { parseEnv } from 'node:util';

const systems = {
  linux: /\b(?:linux|ubuntu|debian|alpine|fedora)/i,
  macos: /\b(?:macos|mac|osx|darwin)(?![a-z])/i,
  windows: /\b(?:windows|win)(?![a-z])/i,
  freebsd: /\bfreebsd/i,
};
const processors = { x64: /\b(?:x64|x86.64|amd64)\b/i, arm64: /\b(?:arm64|aarch64|arm)\b/i };

function named(kinds: Record<string, RegExp>, label: string): string | undefined {
  return Object.keys(kinds).find((kind) => kinds[kind]?.test(label.replaceAll('_', '-')));
}

/** This system, as targets name it. */
export const thisPlatform = named(systems, process.platform) ?? process.platform;

function systemName(): string {
  if (process.platform === 'win32') return version();
  if (process.platform === 'darwin') return `macOS (Darwin ${release()})`;
  const file = '/etc/os-release';
  return (existsSync(file) && parseEnv(readFileSync(file, 'utf8')).PRETTY_NAME) || type();
}

/** The system that this is, such as "Ubuntu 24.04.3 LTS, x64", whatever a target's `platform` says. */
export const observedSystem = (): string => `${systemName()}, ${process.arch}`;

/** Whether two labels, such as `ubuntu-24.04` and `win32`, name different systems or processors. */
export function platformsDiffer(one: string, other: string): boolean {
  return [systems, processors].some((kinds) => {
    const [a, b] = [named(kinds, one), named(kinds, other)];
    return a !== undefined && b !== undefined && a !== b;
  });
}

/** Whether a target with this `platform` can run here. A label that names no system can. */
export function isThisPlatform(label: string | undefined): boolean {
  return label === undefined || !platformsDiffer(label, `${thisPlatform}-${process.arch}`);
}
