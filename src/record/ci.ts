import { readFileSync } from 'node:fs';
import { commitHash, webUrl } from '../model/fields.ts';
import type { Provenance } from '../model/run.ts';
import { variableNames, type Target } from '../model/target.ts';

/** The link to this CI job and the commit that it tests, where the CI system says. */
export function ciProvenance(env: NodeJS.ProcessEnv = process.env): Pick<Provenance, 'ci' | 'commit'> {
  if (env.GITHUB_ACTIONS === 'true') {
    const {
      GITHUB_SERVER_URL: server = 'https://github.com',
      GITHUB_REPOSITORY: repository,
      GITHUB_RUN_ID: id,
    } = env;
    // On these events GITHUB_SHA is the tip of the base branch, and not what was tested.
    const isElsewhere = ['workflow_run', 'pull_request_target', 'issue_comment'].includes(
      env.GITHUB_EVENT_NAME ?? '',
    );
    return checked(
      repository && id && `${server}/${repository}/actions/runs/${id}`,
      isElsewhere ? undefined : env.GITHUB_SHA,
    );
  }
  if (env.GITLAB_CI) return checked(env.CI_JOB_URL ?? env.CI_PIPELINE_URL, env.CI_COMMIT_SHA);
  if (env.CIRCLECI) return checked(env.CIRCLE_BUILD_URL, env.CIRCLE_SHA1);
  if (env.BUILDKITE) return checked(env.BUILDKITE_BUILD_URL, env.BUILDKITE_COMMIT);
  if (env.JENKINS_URL) return checked(env.BUILD_URL, env.GIT_COMMIT);
  if (!env.TF_BUILD) return {};
  const { SYSTEM_COLLECTIONURI: server, SYSTEM_TEAMPROJECTID: project, BUILD_BUILDID: id } = env;
  return checked(
    server && project && id && `${server}${project}/_build/results?buildId=${id}`,
    env.BUILD_SOURCEVERSION,
  );
}

function checked(ci = '', commit = '') {
  return {
    ci: webUrl.safeParse(ci).data,
    commit: commitHash.test(commit) ? commit : undefined,
  };
}

interface GitHubEvent {
  pull_request?: { head?: { repo?: { full_name?: string } | null } };
}

/** Who started this GitHub Actions job, if it is someone whose jobs get no secrets. */
function actorWithoutSecrets(env: NodeJS.ProcessEnv): string | undefined {
  if (env.GITHUB_ACTOR === 'dependabot[bot]') return 'Dependabot';
  if (env.GITHUB_EVENT_NAME !== 'pull_request' || !env.GITHUB_EVENT_PATH) return undefined;
  const event = JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, 'utf8')) as GitHubEvent;
  return event.pull_request?.head?.repo?.full_name === env.GITHUB_REPOSITORY ? undefined : 'a fork';
}

/** What to record in place of a run, where GitHub has emptied a secret that the target uses. */
export function withheldSecrets(
  target: Target,
  env = process.env,
): Pick<Provenance, 'blocked' | 'secretsWithheld'> | undefined {
  const empty = variableNames(target).filter((name) => env[name] === '');
  const who = empty.length > 0 && actorWithoutSecrets(env);
  if (!who) return undefined;
  const detail = `It needs ${empty.join(' and ')}, and GitHub gives no secrets to a run for ${who}.`;
  return {
    blocked: { code: 'needs-infrastructure', detail },
    // After Dependabot's merge the run describes the default branch, where it counts like any other.
    secretsWithheld: env.GITHUB_EVENT_NAME === 'pull_request' || undefined,
  };
}
