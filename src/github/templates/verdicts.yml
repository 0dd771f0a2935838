name: Verdicts

on:
  push:
    branches: [main]
  pull_request:
  # Every day, since passes age and baseline entries expire without a push.
  schedule:
    - cron: '23 4 * * *'
  workflow_dispatch:

# These jobs run the project's code, so only `deploy`, which never sees a pull request, can write.
permissions:
  contents: read

# A re-run waits apart, so that it cannot cancel the run of a newer commit.
concurrency:
  group: verdicts-${{ github.ref }}-${{ github.run_attempt }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      plan: ${{ steps.plan.outputs.plan }}
    steps:
      - uses: actions/checkout@v6
      - id: plan
        uses: ./.github/actions/verdicts
        with:
          step: plan

  run:
    name: run ${{ matrix.target }}
    needs: plan
    if: fromJSON(needs.plan.outputs.plan).include[0]
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.plan) }}
    # A target with no runner is not tested. Its job only says so, and fails.
    runs-on: ${{ matrix.runner || 'ubuntu-latest' }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/verdicts
        with:
          builds-site: false

      # Install and build what your targets need here.
      - uses: ./.github/actions/verdicts
        with:
          step: run
          job: ${{ toJSON(matrix) }}
        # env:
        #   API_KEY: ${{ secrets.API_KEY }}

  report:
    needs: [plan, run]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-latest
    outputs:
      built: ${{ steps.report.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/verdicts

      # For a target with no command, make its results and call `verdicts ingest` here.

      - id: report
        uses: ./.github/actions/verdicts
        with:
          step: report
          plan: ${{ needs.plan.outputs.plan }}
      - uses: ./.github/actions/verdicts
        with:
          step: gate

  # It runs when the gate is red too, or the last green site would stay live.
  deploy:
    needs: report
    if: >-
      !cancelled() && needs.report.outputs.built == 'true' &&
      github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: write
      pull-requests: read
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/verdicts
        with:
          step: deploy
