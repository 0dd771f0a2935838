import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { RequestError } from '@octokit/request-error';
import { oneLine } from '../util/printable.ts';
import { InputError } from '../util/problem.ts';

const Client = Octokit.plugin(paginateRest, retry, throttling);

export interface Api {
  client: InstanceType<typeof Client>;
  repository: { owner: string; repo: string };
}

export function requiredVariable(name: string): string {
  const value = process.env[name];
  if (value) return value;
  const hint = 'This command is for GitHub Actions. `verdicts init --github` writes workflows that call it.';
  throw new InputError({ message: `${name} is not set`, hint });
}

export function repositoryName(): Api['repository'] {
  const name = requiredVariable('GITHUB_REPOSITORY');
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(name) ?? [];
  if (owner && repo) return { owner, repo };
  throw new InputError({ message: `GITHUB_REPOSITORY is "${name}", and must be owner/name` });
}

const longestWaitSeconds = 120;

function shouldWait(seconds: number, _request: unknown, _client: unknown, retries: number): boolean {
  const waits = seconds <= longestWaitSeconds && retries < 3;
  if (waits) console.error(`GitHub's rate limit was reached. Waiting ${seconds} s.`);
  return waits;
}

function hintFor({ status, message }: RequestError, needs: string): string {
  if (status === 429 || /rate limit/i.test(message))
    return 'Run the job again when the rate limit has reset.';
  if (status === 401) return 'GITHUB_TOKEN is not valid, or has expired.';
  if (status >= 500) return 'Run the job again later.';
  return `The job needs ${needs}. A pull request from a fork gets a read-only token: use a \`workflow_run\` job.`;
}

/** Calls the API for the repository in GITHUB_REPOSITORY. `needs` names the permissions, for an error's hint. */
export async function withApi<Result>(needs: string, work: (api: Api) => Promise<Result>): Promise<Result> {
  const client = new Client({
    auth: requiredVariable('GITHUB_TOKEN'),
    baseUrl: process.env.GITHUB_API_URL || undefined,
    userAgent: 'starlight-verdicts',
    // Without an id of its own, it would wait for the calls of every other client in this process.
    throttle: { id: crypto.randomUUID(), onRateLimit: shouldWait, onSecondaryRateLimit: shouldWait },
    // The throttling plugin retries a 429 itself, after the wait that GitHub asks for.
    retry: { doNotRetry: [400, 401, 403, 404, 409, 410, 422, 429, 451] },
  });
  try {
    return await work({ client, repository: repositoryName() });
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const answer = error.response ? `GitHub answered ${error.status}` : 'GitHub could not be reached';
    const message = `${answer} for ${error.request.method} ${new URL(error.request.url).pathname}: ${error.message}`;
    throw new InputError({ message: oneLine(message, 400), hint: hintFor(error, needs) });
  }
}

export const hasStatus = (error: unknown, status: number) =>
  error instanceof RequestError && error.status === status;
