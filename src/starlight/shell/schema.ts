import { docsSchema } from '@astrojs/starlight/schema';
import { z } from 'zod';

/** Starlight's schema for front matter, with an image as its path. */
export const frontmatterSchema: z.ZodType<{ hero?: { image?: object } }> = docsSchema()({
  image: (() => z.string()) as never,
});
