name: Verdicts
description: Runs conformance suites, gates on the results, and publishes the status site and its previews.

inputs:
  step:
    description: >-
      What to do: setup (only put `verdicts` on the path), plan, run, report, gate, deploy, review or results.
    default: setup
  sha256:
    description: The digest of starlight-verdicts.tgz, which lies beside this file. `verdicts init --github` writes both.
    default: ''
  builds-site:
    description: For setup. Whether to install what `verdicts build` needs, which is more than half of all.
    default: 'true'
  working-directory:
    description: The folder that holds verdicts.yaml.
    default: .
  results:
    description: The project's `dirs.results`.
    default: results
  pages-branch:
    description: The branch that GitHub Pages serves. Leave it empty for a site that has a deployment of its own.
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
    description: For deploy and review.
    default: ${{ github.token }}

outputs:
  plan:
    description: From plan. The matrix, as JSON.
    value: ${{ steps.plan.outputs.plan }}

runs:
  using: composite
  steps:
    # The first use in a job installs. A report installs again if the site's packages were left out.
    - if: env.VERDICTS_HOME == '' || (inputs.step == 'report' && env.VERDICTS_BUILDS != 'true')
      uses: actions/setup-node@v6
      with:
        node-version: 24
        package-manager-cache: false

    - name: Install Verdicts
      if: env.VERDICTS_HOME == '' || (inputs.step == 'report' && env.VERDICTS_BUILDS != 'true')
      shell: bash
      env:
        SHA256: ${{ inputs.sha256 }}
        BUILDS: ${{ inputs.step == 'report' || (inputs.step == 'setup' && inputs.builds-site == 'true') }}
      run: |
        tarball="$GITHUB_ACTION_PATH/starlight-verdicts.tgz"
        found=$(node -p 'crypto.createHash("sha256").update(fs.readFileSync(0)).digest("hex")' < "$tarball")
        if [ "$found" != "$SHA256" ]; then
          echo "::error::starlight-verdicts.tgz is not the file that 'verdicts init --github' wrote. Delete its folder, and run that again."
          exit 2
        fi

        home="$RUNNER_TEMP/verdicts"
        mkdir -p "$home/bin"
        cd "$home"
        tar -xzf - < "$tarball"
        cd package
        cp lib/lock.json package-lock.json
        if [ "$BUILDS" != true ]; then
          node -e 'fs.writeFileSync("package.json", JSON.stringify({ ...require("./package.json"), peerDependencies: undefined }))'
        fi
        npm ci --ignore-scripts --no-audit --no-fund

        # Both name this Node, so a later step may set up any other for the subject. The second is for Windows.
        node=$(node -p process.execPath)
        cli=$(node -p 'path.resolve(require("./package.json").bin.verdicts)')
        printf '#!/usr/bin/env bash\nexec %q %q "$@"\n' "$node" "$cli" > ../bin/verdicts
        printf '@"%s" "%s" %%*\r\n' "$node" "$cli" > ../bin/verdicts.cmd
        chmod +x ../bin/verdicts
        echo "$home/bin" >> "$GITHUB_PATH"
        printf 'VERDICTS_HOME=%s\nVERDICTS_BUILDS=%s\n' "$home" "$BUILDS" >> "$GITHUB_ENV"

    - name: Check the step's name
      shell: bash
      env:
        STEP: ${{ inputs.step }}
      run: |
        case "$STEP" in
          setup | plan | run | report | gate | deploy | review | results) ;;
          *) echo "::error::The Verdicts action has no step \"$STEP\"." && exit 2 ;;
        esac

    # Not to test a pull request: a later run of the default branch would stand in for its own.
    - name: Fetch earlier runs
      if: >-
        inputs.history-branch != '' && (inputs.step == 'results' ||
        ((inputs.step == 'plan' || inputs.step == 'report') && github.event_name != 'pull_request'))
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
        HAS_RUNNER: ${{ !!fromJSON(inputs.job).runner }}
        FOLDER: ${{ inputs.results }}/${{ fromJSON(inputs.job).folder }}
      run: |
        if [ "$HAS_RUNNER" != true ]; then
          echo "::error::GitHub hosts no runner for the platform of $TARGET. Give the target a 'runner' in verdicts.yaml."
          exit 2
        fi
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

    # A red target fails its own job, so that "Re-run failed jobs" tests it again.
    - name: Gate the target
      if: inputs.step == 'run'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TARGET: ${{ fromJSON(inputs.job).target }}
      run: verdicts check "$TARGET"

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
        key: verdicts-history-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: verdicts-history-

    - name: Choose what to compare with
      id: base
      if: inputs.step == 'report'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        PAGES: ${{ inputs.pages-branch }}
        HISTORY: ${{ inputs.history-branch }}
      run: |
        if [ -z "$BASE" ] && [ -n "$PAGES" ]; then BASE=$(verdicts pages base --branch "$PAGES"); fi
        if [ -z "$BASE" ] && [ -n "$GITHUB_BASE_REF" ]; then
          # The pull request's base branch, as a local branch that also holds the runs that were kept.
          BASE=$GITHUB_BASE_REF
          folder="$VERDICTS_HOME/base/$(git rev-parse --show-prefix)"
          git fetch --quiet --depth 1 origin "+refs/heads/$BASE:refs/remotes/origin/$BASE"
          git worktree add --quiet --force -B "$BASE" "$VERDICTS_HOME/base" "origin/$BASE"
          if [ -n "$HISTORY" ] && { [ -f "$folder/verdicts.yaml" ] || [ -f "$folder/verdicts.yml" ]; }; then
            cd "$folder"
            verdicts history pull --branch "$HISTORY"
            git add --force :/
            git -c user.name=Verdicts -c user.email=verdicts@invalid commit --quiet --no-verify --allow-empty -m Runs
          fi
        fi
        echo "ref=$BASE" >> "$GITHUB_OUTPUT"

    - name: Compare and build
      if: inputs.step == 'report' && github.event_name != 'pull_request'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ steps.base.outputs.ref }}
        RESULTS: ${{ inputs.results }}
        PAGES: ${{ inputs.pages-branch }}
      run: |
        # Exit status 1 is a regression. A comparison that fails must not leave the last site live.
        verdicts diff --base "${BASE:-HEAD}" --format markdown >> "$GITHUB_STEP_SUMMARY" ||
          [ $? = 1 ] || echo "::warning::The results could not be compared with the earlier ones."
        if [ -n "$PAGES" ]; then
          site=$(verdicts pages url --branch "$PAGES")
          verdicts build --site "$site" --out "$VERDICTS_HOME/site"
        fi
        # An artifact's path may not hold `..`, and the results folder's may.
        if [ -d "$RESULTS" ]; then cp -R "$RESULTS" "$VERDICTS_HOME/history"; fi

    - name: Compare, and build a preview
      if: inputs.step == 'report' && github.event_name == 'pull_request'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ steps.base.outputs.ref }}
        PAGES: ${{ inputs.pages-branch }}
        PULL: ${{ github.event.pull_request.number }}
        PUBLISHED: >-
          ${{ inputs.pages-branch != '' &&
          github.event.pull_request.head.repo.full_name == github.repository &&
          github.event.pull_request.user.login != 'dependabot[bot]' }}
      run: |
        # Exit status 1 is a regression, which the gate step weighs.
        verdicts diff --base "$BASE" --format json > "$VERDICTS_HOME/changes.json" || [ $? = 1 ]
        verdicts diff --base "$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY" ||
          { [ $? = 1 ] && touch "$VERDICTS_HOME/regressed"; }
        # A preview that is not published is built for a reviewer to serve locally.
        site=http://localhost:8000/
        if [ "$PUBLISHED" = true ]; then site=$(verdicts pages url --branch "$PAGES" --pr "$PULL"); fi
        verdicts build --base "$BASE" --site "$site" --out "$VERDICTS_HOME/site"

    - if: inputs.step == 'report' && (inputs.pages-branch != '' || github.event_name == 'pull_request')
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

    - if: inputs.step == 'deploy' && inputs.pages-branch != ''
      uses: actions/download-artifact@v8
      with:
        name: verdicts-site
        path: ${{ env.VERDICTS_HOME }}/site

    - name: Deploy
      if: inputs.step == 'deploy' && inputs.pages-branch != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PAGES: ${{ inputs.pages-branch }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: verdicts pages deploy "$VERDICTS_HOME/site" --branch "$PAGES"

    # The runs are kept even if the site could not be deployed. A pattern, since there may be none.
    - if: ${{ !cancelled() && inputs.step == 'deploy' && inputs.history-branch != '' }}
      uses: actions/download-artifact@v8
      with:
        pattern: verdicts-history
        merge-multiple: true
        path: ${{ inputs.working-directory }}/${{ inputs.results }}

    - name: Keep the runs
      if: ${{ !cancelled() && inputs.step == 'deploy' && inputs.history-branch != '' }}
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

    - if: >-
        inputs.step == 'review' && inputs.pages-branch != '' &&
        github.event.workflow_run.head_repository.full_name == github.repository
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
