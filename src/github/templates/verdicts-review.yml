name: Verdicts review

on:
  workflow_run:
    workflows: [Verdicts]
    types: [completed]

permissions: {}

jobs:
  # It can write, so it checks out the default branch and never a pull request's code.
  review:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      contains(fromJSON('["success", "failure", "timed_out"]'), github.event.workflow_run.conclusion)
    runs-on: ubuntu-latest
    concurrency: verdicts-review-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}
    permissions:
      actions: read
      contents: write
      pages: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.repository.default_branch }}
      - uses: ./.github/actions/verdicts
        with:
          step: review
