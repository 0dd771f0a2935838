import type { FormatName } from '../model/target.ts';
import type { Format } from './format.ts';

// Loaded on demand, so that a command pays only for the formats that the project uses.
const formats: Record<FormatName, () => Promise<{ default: Format }>> = {
  mcp: () => import('./mcp/index.ts'),
  junit: () => import('./junit/index.ts'),
  ctrf: () => import('./ctrf.ts'),
  tap: () => import('./tap/index.ts'),
  openresponses: () => import('./openresponses.ts'),
  json: () => import('./json.ts'),
  'exit-code': () => import('./exit-code.ts'),
};

export async function loadFormat(name: FormatName): Promise<Format> {
  return (await formats[name]()).default;
}
