name: Verdicts
description: Runs conformance suites, gates on the results, and publishes the status site and its previews.

inputs:
  step:
    description: >-
      What to do: setup (only put `verdicts` on the path), plan, run, report, gate, deploy, review or close.
    default: setup
  package:
    description: What npm installs.
    default: starlight-verdicts
  working-directory:
    description: The folder that holds verdicts.yaml.
    default: .
  results:
    description: The project's `dirs.results`.
    default: results
  pages-branch:
    description: The branch that GitHub Pages serves.
    default: gh-pages
  history-branch:
    description: The branch that keeps the default branch's runs. Leave it empty to keep none.
    default: verdicts-results
  changed:
    description: For plan. Whether to plan only the targets whose results are missing or out of date.
    default: 'false'
  job:
    description: For run. One entry of the plan, as JSON.
    default: '{}'
  plan:
    description: For report. The output of plan, whose batch is closed. Leave it empty in a workflow of one job.
    default: ''
  base:
    description: >-
      For report. What to compare with. By default it is the deployed site, or until there is one, the base branch.
    default: ''
  fail-on-regression:
    description: For gate. Whether a regression fails a pull request even when the gate is green.
    default: 'false'
  token:
    description: For deploy, review and close.
    default: ${{ github.token }}

outputs:
  plan:
    description: From plan. The matrix, as JSON.
    value: ${{ steps.plan.outputs.plan }}

runs:
  using: composite
  steps:
    - if: env.VERDICTS_HOME == ''
      uses: actions/setup-node@v6
      with:
        node-version: 24
        package-manager-cache: false

    - name: Install Verdicts
      if: env.VERDICTS_HOME == ''
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: |
        home="$RUNNER_TEMP/verdicts"
        mkdir -p "$home/bin"
        npm install --prefix "$home" --ignore-scripts --no-audit --no-fund "$PACKAGE"
        # It names this Node, so a later step may set up any other for the subject.
        printf '#!/usr/bin/env bash\nexec %q %q "$@"\n' "$(command -v node)" \
          "$home/node_modules/starlight-verdicts/lib/cli.js" > "$home/bin/verdicts"
        chmod +x "$home/bin/verdicts"
        echo "$home/bin" >> "$GITHUB_PATH"
        echo "VERDICTS_HOME=$home" >> "$GITHUB_ENV"

    - name: Check the step's name
      shell: bash
      env:
        STEP: ${{ inputs.step }}
      run: |
        case "$STEP" in
          setup | plan | run | report | gate | deploy | review | close) ;;
          *) echo "::error::The Verdicts action has no step \"$STEP\"." && exit 2 ;;
        esac

    # Not for a pull request: a later run of the default branch would stand in for its own.
    - name: Fetch earlier runs
      if: >-
        (inputs.step == 'plan' || inputs.step == 'report') &&
        inputs.history-branch != '' && github.event_name != 'pull_request'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BRANCH: ${{ inputs.history-branch }}
      run: verdicts history pull --branch "$BRANCH"

    - name: Plan
      id: plan
      if: inputs.step == 'plan'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        CHANGED: ${{ inputs.changed }}
      run: |
        if [ "$CHANGED" = true ]; then plan=$(verdicts plan --changed); else plan=$(verdicts plan); fi
        echo "plan=$plan" >> "$GITHUB_OUTPUT"

    - name: Run
      if: inputs.step == 'run'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TARGET: ${{ fromJSON(inputs.job).target }}
        BATCH: ${{ fromJSON(inputs.job).batch }}
        FOLDER: ${{ inputs.results }}/${{ fromJSON(inputs.job).folder }}
      run: |
        verdicts run "$TARGET" --batch "$BATCH"
        mkdir -p "$VERDICTS_HOME/runs"
        cp -R "$FOLDER" "$VERDICTS_HOME/runs/"

    - if: inputs.step == 'run'
      uses: actions/upload-artifact@v7
      with:
        name: verdicts-runs-${{ fromJSON(inputs.job).folder }}
        path: ${{ env.VERDICTS_HOME }}/runs
        include-hidden-files: true
        overwrite: true

    - if: inputs.step == 'report' && inputs.plan != ''
      uses: actions/download-artifact@v8
      with:
        pattern: verdicts-runs-*
        merge-multiple: true
        path: ${{ inputs.working-directory }}/${{ inputs.results }}

    - name: Close the batch
      if: inputs.step == 'report' && inputs.plan != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PLAN: ${{ inputs.plan }}
      run: |
        echo "$PLAN" > "$VERDICTS_HOME/plan.json"
        verdicts plan --close "$VERDICTS_HOME/plan.json"

    # With it, a build judges only the runs that are new.
    - if: inputs.step == 'report' && github.event_name != 'pull_request'
      uses: actions/cache@v5
      with:
        path: ${{ inputs.working-directory }}/.verdicts/history
        key: verdicts-history-${{ github.run_id }}
        restore-keys: verdicts-history-

    - name: Compare and build
      if: inputs.step == 'report'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        RESULTS: ${{ inputs.results }}
        PAGES: ${{ inputs.pages-branch }}
        PULL: ${{ github.event.pull_request.number }}
        FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
      run: |
        fetch() { git fetch --quiet --depth 1 origin "+refs/heads/$1:refs/remotes/origin/$1"; }
        if [ -z "$BASE" ] && [ -n "$(git ls-remote origin "refs/heads/$PAGES")" ]; then
          fetch "$PAGES"
          if git cat-file -e "origin/$PAGES:status.json" 2> /dev/null; then BASE="origin/$PAGES"; fi
        fi
        if [ -z "$BASE" ] && [ -n "$PULL" ]; then
          fetch "$GITHUB_BASE_REF"
          BASE="origin/$GITHUB_BASE_REF"
        fi

        if [ -z "$PULL" ]; then
          # A comparison that fails must not leave the last site live.
          verdicts diff --base "${BASE:-HEAD}" --format markdown >> "$GITHUB_STEP_SUMMARY" || true
          site=$(verdicts pages url)
          verdicts build --site "$site" --out "$VERDICTS_HOME/site"
          # An artifact's path may not hold `..`, and the results folder's may.
          if [ -d "$RESULTS" ]; then cp -R "$RESULTS" "$VERDICTS_HOME/history"; fi
          exit 0
        fi

        # Exit status 1 is a regression, which the gate step weighs.
        verdicts diff --base "$BASE" --format json > "$VERDICTS_HOME/changes.json" || [ $? = 1 ]
        verdicts diff --base "$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY" ||
          { [ $? = 1 ] && touch "$VERDICTS_HOME/regressed"; }
        # A fork's site is never deployed. It is built for a reviewer to serve locally.
        if [ "$FORK" = true ]; then site=http://localhost:8000/; else site=$(verdicts pages url --pr "$PULL"); fi
        verdicts build --base "$BASE" --site "$site" --out "$VERDICTS_HOME/site"

    - if: inputs.step == 'report'
      uses: actions/upload-artifact@v7
      with:
        name: verdicts-site
        path: ${{ env.VERDICTS_HOME }}/site
        include-hidden-files: true
        overwrite: true

    - if: inputs.step == 'report' && github.event_name == 'pull_request'
      uses: actions/upload-artifact@v7
      with:
        name: verdicts-changes
        path: ${{ env.VERDICTS_HOME }}/changes.json
        overwrite: true

    - if: inputs.step == 'report' && inputs.history-branch != '' && github.event_name != 'pull_request'
      uses: actions/upload-artifact@v7
      with:
        name: verdicts-history
        path: ${{ env.VERDICTS_HOME }}/history
        include-hidden-files: true
        overwrite: true

    - name: Gate
      if: inputs.step == 'gate'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        STRICT: ${{ inputs.fail-on-regression }}
      run: |
        verdicts check
        if [ "$STRICT" = true ] && [ -e "$VERDICTS_HOME/regressed" ]; then
          echo "::error::Something regressed, or a pass vanished. The job summary lists it."
          exit 1
        fi

    - if: inputs.step == 'deploy'
      uses: actions/download-artifact@v8
      with:
        name: verdicts-site
        path: ${{ env.VERDICTS_HOME }}/site

    - name: Deploy
      if: inputs.step == 'deploy'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PAGES: ${{ inputs.pages-branch }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: verdicts pages deploy "$VERDICTS_HOME/site" --branch "$PAGES"

    # A pattern, since a project with no runs has no such artifact.
    - if: inputs.step == 'deploy' && inputs.history-branch != ''
      uses: actions/download-artifact@v8
      with:
        pattern: verdicts-history
        merge-multiple: true
        path: ${{ inputs.working-directory }}/${{ inputs.results }}

    - name: Keep the runs
      if: inputs.step == 'deploy' && inputs.history-branch != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BRANCH: ${{ inputs.history-branch }}
      run: verdicts history push --branch "$BRANCH"

    # What a pull request's run uploaded is data. It is unpacked outside the checkout, and never run.
    - if: inputs.step == 'review'
      uses: actions/download-artifact@v8
      with:
        pattern: verdicts-changes
        merge-multiple: true
        path: ${{ runner.temp }}/verdicts-changes
        run-id: ${{ github.event.workflow_run.id }}
        github-token: ${{ inputs.token }}

    - if: inputs.step == 'review' && github.event.workflow_run.head_repository.full_name == github.repository
      uses: actions/download-artifact@v8
      with:
        pattern: verdicts-site
        merge-multiple: true
        path: ${{ runner.temp }}/verdicts-preview
        run-id: ${{ github.event.workflow_run.id }}
        github-token: ${{ inputs.token }}

    - name: Publish the preview, and comment
      if: inputs.step == 'review'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PAGES: ${{ inputs.pages-branch }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        arguments=()
        status=0
        if [ -f "$RUNNER_TEMP/verdicts-changes/changes.json" ]; then
          arguments+=("$RUNNER_TEMP/verdicts-changes/changes.json")
        fi
        if [ -d "$RUNNER_TEMP/verdicts-preview" ]; then
          # The comment is posted even when the preview could not be.
          url=$(verdicts pages preview "$RUNNER_TEMP/verdicts-preview" --branch "$PAGES") || status=$?
          if [ -n "$url" ]; then arguments+=(--preview "$url"); fi
        fi
        verdicts comment "${arguments[@]}"
        exit "$status"

    - name: Remove the preview
      if: inputs.step == 'close'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PAGES: ${{ inputs.pages-branch }}
        PULL: ${{ github.event.pull_request.number }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: verdicts pages remove --pr "$PULL" --branch "$PAGES"
