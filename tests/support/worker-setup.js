// Turns off two services of Vitest that cost each worker seconds.
import { registerHooks } from 'node:module';

const isDone = Symbol.for('verdicts.worker-setup');

if (!globalThis[isDone]) {
  globalThis[isDone] = true;
  // Stripping types keeps every position, so the source needs no maps.
  process.setSourceMapsEnabled(false);
  // For watch mode, Vitest sends a message for each `import()`, which the source calls for every format that it loads.
  registerHooks({
    resolve: (specifier, context, next) =>
      /^\..*\.ts$/.test(specifier) && context.parentURL?.endsWith('.ts')
        ? { url: new URL(specifier, context.parentURL).href, shortCircuit: true }
        : next(specifier, context),
  });
}
