import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunContext } from '../../../process/runner.ts';
import { scratchFolder } from '../../../store/scratch.ts';
import { sha256 } from '../../../util/names.ts';
import { holdsToken, isSecretName } from '../../../util/recognise-secrets.ts';
import { allListKinds } from '../connection/listing.ts';
import { hasCredentials, type ConnectionSettings } from '../connection/settings.ts';
import type { Offer } from './interface.ts';

const notice =
  'The interface is left out, since it may be private: started without the secrets that it inherits from the ' +
  'environment, the server did not list the same. To publish it, set `interface: true`.';

/** The names of the variables that look like secrets, and that the target's `env` does not replace. */
function inheritedSecrets({ target: { stdio, start, env = {} } }: RunContext<ConnectionSettings>): string[] {
  const isSecret = (name: string, value: string) =>
    isSecretName(name) || holdsToken(name, value) || /:\/\/[^\s/]*:[^\s/]+@/.test(value);
  return Object.entries(stdio || start ? process.env : {}).flatMap(([name, value]) =>
    value && !Object.hasOwn(env, name) && isSecret(name, value) ? name : [],
  );
}

/** Resources count only if their URIs are published, since they come and go by themselves. */
function digestOf({ handshakeResult, lists }: Offer, { listResources }: ConnectionSettings): string {
  const kinds = allListKinds.filter((kind) => kind !== 'resource' || listResources);
  const entries = kinds.map((kind) => lists[kind]?.map((entry) => JSON.stringify(entry)).sort());
  return sha256(JSON.stringify([handshakeResult, entries]));
}

function withoutVariables<Own>(context: RunContext<Own>, names: string[]): RunContext<Own> {
  const scratch = join(context.scratch, 'without-secrets');
  mkdirSync(scratch);
  const environment: RunContext['environment'] = (extra) =>
    Object.fromEntries(Object.entries(context.environment(extra)).filter(([name]) => !names.includes(name)));
  return { ...context, scratch, environment, progress: () => undefined };
}

/**
 * A server that Verdicts starts inherits every secret in the environment, and nothing shows whether it used one. So it
 * is started once more without them, and `readOffer` reads its listings. If those differ, they count as private.
 * Gives the context in which to publish the run, and a notice if that keeps the interface out.
 */
export async function checkInheritedSecrets<Own extends ConnectionSettings>(
  context: RunContext<Own>,
  offer: Offer | undefined,
  readOffer: (context: RunContext<Own>) => Promise<Offer | undefined>,
): Promise<{ publishing: RunContext<Own>; notices?: string[] }> {
  const { project, target, isTrial, scenario } = context;
  const isStored = !isTrial && scenario === undefined;
  const isPublicByDefault = target.interface === undefined && !hasCredentials(target);
  const secrets = inheritedSecrets(context);
  if (!offer || !isStored || !isPublicByDefault || secrets.length === 0) return { publishing: context };

  // An offer that was once made without secrets is public, so later runs need no second start.
  const digest = digestOf(offer, target);
  const knownPublic = join(scratchFolder(project, 'public-listings'), digest);
  if (existsSync(knownPublic)) return { publishing: context };

  context.progress(
    'starting the server without the environment’s secrets, to see if its listings are private',
  );
  const other = await readOffer(withoutVariables(context, secrets));
  if (!other || digestOf(other, target) !== digest)
    return { publishing: { ...context, target: { ...target, interface: false } }, notices: [notice] };
  writeFileSync(knownPublic, '');
  return { publishing: context };
}
