import { createRequire } from 'node:module';
import type { Ajv, ErrorObject, Options, ValidateFunction } from 'ajv';
import { pointerPath } from '../mcp/connection/messages.ts';
import type { Version } from '../mcp/connection/versions.ts';
import type { Flaw } from './message-schemas.ts';

// Checks the JSON Schemas of a server's tools, each in its own dialect. Nothing is ever fetched.

type Schema = Record<string, unknown>;

const require = createRequire(import.meta.url);

/** Each dialect's validator and meta-schema. They are loaded when a schema needs them. */
const dialects = {
  'draft/2020-12': { module: 'ajv/dist/2020.js', meta: 'https://json-schema.org/draft/2020-12/schema' },
  'draft/2019-09': { module: 'ajv/dist/2019.js', meta: 'https://json-schema.org/draft/2019-09/schema' },
  'draft-07': { module: 'ajv', meta: 'http://json-schema.org/draft-07/schema' },
  'draft-06': { module: 'ajv', meta: 'http://json-schema.org/draft-06/schema' },
  'draft-04': { module: 'ajv-draft-04', meta: 'http://json-schema.org/draft-04/schema' },
};

type Dialect = keyof typeof dialects;

/** A pattern that JavaScript cannot read, such as Python's `(?P<name>…)`, matches everything. */
function regExp(pattern: string): RegExp {
  for (const flags of ['u', '']) {
    try {
      return new RegExp(pattern, flags);
    } catch {
      continue;
    }
  }
  return /(?:)/;
}

const options: Options = {
  strict: false,
  logger: false,
  validateSchema: false,
  validateFormats: false,
  code: { optimize: false, regExp: Object.assign(regExp, { code: 'regExp' }) },
};

/** Loading the meta-schemas takes most of the time, and compiling a tool's schema needs none. */
function newValidator(dialect: Dialect, meta: boolean): Ajv {
  const { default: Validator } = require(dialects[dialect].module) as { default: typeof Ajv };
  const ajv = new Validator({ ...options, meta });
  if (meta && dialect === 'draft-06')
    ajv.addMetaSchema(require('ajv/dist/refs/json-schema-draft-06.json') as Schema);
  // Ajv refuses `id`, which later dialects ignore like any unknown keyword.
  return dialect === 'draft-04' ? ajv : ajv.removeKeyword('id');
}

const metaValidators = new Map<Dialect, ValidateFunction | undefined>();

function flawOf(errors: ErrorObject[] | null | undefined): Flaw | undefined {
  // Of the errors of several alternatives, the deepest comes nearest to the cause.
  const error = errors?.reduce((deepest, next) =>
    next.instancePath.length > deepest.instancePath.length ? next : deepest,
  );
  if (!error) return undefined;
  const { additionalProperty, allowedValues } = error.params as {
    additionalProperty?: string;
    allowedValues?: unknown[];
  };
  const which = additionalProperty ?? allowedValues?.slice(0, 10).map(String).join(', ');
  return { at: pointerPath(error.instancePath), what: `${error.message}${which ? ` (${which})` : ''}` };
}

function metaFlaw(schema: Schema, dialect: Dialect): Flaw | undefined {
  if (!metaValidators.has(dialect))
    metaValidators.set(dialect, newValidator(dialect, true).getSchema(dialects[dialect].meta));
  const validate = metaValidators.get(dialect);
  return validate?.(schema) ? undefined : flawOf(validate?.errors);
}

/** A schema's dialect, and what is wrong with the schema in that dialect. Undefined if the dialect is unknown. */
export function inspect(schema: Schema, version: Version): { dialect: Dialect; flaw?: Flaw } | undefined {
  const names = Object.keys(dialects) as Dialect[];
  const { $schema } = schema;
  // 2025-11-25 was the first to name a default. Before it, any dialect will do.
  const defaults = version >= '2025-11-25' ? names.slice(0, 1) : names;
  const candidates =
    typeof $schema === 'string'
      ? names.filter((name) => $schema.includes(`json-schema.org/${name}/schema`))
      : defaults;
  const dialect = candidates.find((each) => !metaFlaw(schema, each)) ?? candidates[0];
  return dialect && { dialect, flaw: metaFlaw(schema, dialect) };
}

type Compiled =
  | { kind: 'ready'; flawIn(value: unknown): Flaw | undefined }
  | { kind: 'dangling'; reference: string }
  | { kind: 'unusable'; why: string };

/** A reference to another host is legal and is never fetched, so it allows any value. */
export function compile(schema: Schema, dialect: Dialect): Compiled {
  // Ajv reads `$async` as a request for a promise.
  const { $schema, $async, ...rest } = schema;
  const ownBase = String(schema.$id ?? schema.id).replace(/#$/, '');
  const remote = new Set<string>();
  for (;;) {
    try {
      const ajv = newValidator(dialect, false);
      for (const reference of remote) ajv.addSchema({}, reference);
      const validate = ajv.compile(rest);
      return { kind: 'ready', flawIn: (value) => (validate(value) ? undefined : flawOf(validate.errors)) };
    } catch (error) {
      const { missingRef, missingSchema, message } = error as Error & {
        missingRef?: string;
        missingSchema?: string;
      };
      if (missingRef === undefined || remote.has(missingRef)) return { kind: 'unusable', why: message };
      const isRemote = /^https?:/.test(missingRef) && missingSchema !== ownBase;
      if (!isRemote) return { kind: 'dangling', reference: missingRef };
      remote.add(missingRef);
    }
  }
}
