import { docsSchema } from '@astrojs/starlight/schema';
import { defineCollection } from 'astro:content';
import { claimsLoader, targetsLoader, verdictsLoader } from 'starlight-verdicts/loaders';
import { claimSchema, targetSchema } from 'starlight-verdicts/schemas';

export const collections = {
  docs: defineCollection({ loader: verdictsLoader(), schema: docsSchema() }),
  targets: defineCollection({ loader: targetsLoader(), schema: targetSchema }),
  claims: defineCollection({ loader: claimsLoader(), schema: claimSchema }),
};
