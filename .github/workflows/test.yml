name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      # scripts/setup.mjs fetches actionlint with it.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: .ci/run

  # Most tests drive POSIX programs. These are the ones on what differs between systems.
  systems:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Commands have one meaning
        run: node scripts/setup.mjs test:shell

      - name: Make a project for the MCP server of the examples
        working-directory: examples/mcp-ordinary
        run: node ../../lib/cli.js init --start "node server.js" --github
      - name: Install with the action that it wrote
        uses: ./.github/actions/verdicts
      - name: Run, gate and build, from the system's own shell
        working-directory: examples/mcp-ordinary
        run: verdicts run && verdicts check && verdicts build
