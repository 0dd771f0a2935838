export const actionFolder = '.github/actions/verdicts';

const action = `./${actionFolder}`;

/** Runs the project's code, so only `deploy`, which never sees a pull request, can write. */
export const mainWorkflow = (branch: string) => `name: Verdicts

on:
  push:
    branches: [${JSON.stringify(branch)}]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: verdicts-\${{ github.ref }}
  cancel-in-progress: \${{ github.event_name == 'pull_request' }}

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      plan: \${{ steps.plan.outputs.plan }}
    steps:
      - uses: actions/checkout@v6
      - id: plan
        uses: ${action}
        with:
          step: plan

  run:
    name: run \${{ matrix.target }}
    needs: plan
    if: fromJSON(needs.plan.outputs.plan).include[0]
    strategy:
      fail-fast: false
      matrix: \${{ fromJSON(needs.plan.outputs.plan) }}
    runs-on: \${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ${action}

      # Install and build what your targets need here.

      - uses: ${action}
        with:
          step: run
          job: \${{ toJSON(matrix) }}

  report:
    needs: [plan, run]
    if: \${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-latest
    outputs:
      built: \${{ steps.report.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v6
      - uses: ${action}

      # For a target with no command, make its results and call \`verdicts ingest\` here.

      - id: report
        uses: ${action}
        with:
          step: report
          plan: \${{ needs.plan.outputs.plan }}
      - uses: ${action}
        with:
          step: gate

  # It runs when the gate is red too, or the last green site would stay live.
  deploy:
    needs: report
    if: >-
      !cancelled() && needs.report.outputs.built == 'true' &&
      github.event_name != 'pull_request' && github.ref == 'refs/heads/${branch.replaceAll("'", "''")}'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: write
    steps:
      - uses: actions/checkout@v6
      - uses: ${action}
        with:
          step: deploy
`;

const trustedSteps = (step: string) => `      - uses: actions/checkout@v6
        with:
          ref: \${{ github.event.repository.default_branch }}
      - uses: ${action}
        with:
          step: ${step}`;

export const reviewWorkflow = `name: Verdicts review

# These jobs can write, so they check out the default branch and never a pull request's code.
on:
  workflow_run:
    workflows: [Verdicts]
    types: [completed]
  pull_request_target:
    types: [closed]

permissions: {}

jobs:
  review:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      contains(fromJSON('["success", "failure", "timed_out"]'), github.event.workflow_run.conclusion)
    runs-on: ubuntu-latest
    concurrency: verdicts-review-\${{ github.event.workflow_run.head_repository.id }}-\${{ github.event.workflow_run.head_branch }}
    permissions:
      actions: read
      contents: write
      pages: write
      pull-requests: write
    steps:
${trustedSteps('review')}

  close:
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: write
    steps:
${trustedSteps('close')}
`;
