import { z } from 'zod';
import { duration, identifier, oneOrMany, text, webUrl } from './fields.ts';
import { targetSettingsSchema } from './target.ts';

export const configFile = 'verdicts.yaml';

const subjectSchema = z.strictObject({
  title: text.optional().describe('Its name on pages.'),
  version: text.optional().describe('Recorded with each run, unless the subject reports its own.'),
  url: webUrl.optional().describe('Its home page.'),
  sources: oneOrMany(text).optional().describe('Globs of the files whose change makes passes stale.'),
});

const colour = z.string().regex(/^#[0-9a-f]{6}$/i, 'must be a colour such as "#2563eb", in quotes');

const proseSchema = z.strictObject({
  words: z.array(text).default([]).describe('More words and marks that count as a typed status.'),
  assertions: z.array(text).default([]).describe('More phrases that need a claim block.'),
  allow: z.array(text).default([]).describe('Built-in words, marks and phrases to leave alone.'),
  pages: z.array(text).default([]).describe('Globs of more files to guard, such as pages of a host site.'),
});

export const configSchema = z.strictObject({
  title: text.default('Status').describe('The site’s title.'),
  description: text.optional().describe('One sentence about the site.'),
  site: webUrl.optional().describe('Where the site is published. Its path is the base path.'),
  repository: webUrl.optional().describe('The repository’s web address, for links to commits.'),
  logo: text.optional().describe('The path of an image for the header.'),
  logoDark: text.optional().describe('The path of the image to show in its place in the dark theme.'),
  links: z.record(z.string(), webUrl).default({}).describe('Links for the sidebar, by label.'),
  colors: z
    .strictObject({ accent: colour.optional(), accentDark: colour.optional() })
    .default({})
    .describe('The accent colour of the light theme and of the dark one.'),
  trailingSlash: z.enum(['always', 'never']).default('always').describe('How page addresses end.'),
  dirs: z
    .strictObject({
      content: text.default('content'),
      results: text.default('results'),
      public: text.default('public'),
      out: text.default('dist'),
    })
    .prefault({})
    .describe('Where pages, runs, static files and the built site are.'),
  sources: oneOrMany(text).optional().describe('Globs of the files whose change makes passes stale.'),
  maxAge: duration.optional().describe('The age at which passes go stale.'),
  history: z.number().int().min(1).default(30).describe('How many runs of each target the history shows.'),
  prose: proseSchema.prefault({}).describe('Settings of the prose guard.'),
  subjects: z.record(identifier, subjectSchema).default({}).describe('The things tested, by id.'),
  targets: z
    // The other keys of a target are its format's, and config/read.ts checks them.
    .record(identifier, targetSettingsSchema.loose())
    .refine((targets) => Object.keys(targets).length > 0, 'needs at least one target')
    .describe('What to test, by id.'),
});

export type Config = z.output<typeof configSchema>;
