name: briefed check
description: Fail a pull request that cuts, hides or breaks the instructions of coding agents.
branding:
  icon: file-text
  color: blue

inputs:
  directory:
    description: The directory to check.
    default: .
  base:
    description: Report only what was introduced since this revision. By default, the first parent of the pull request's merge commit. "none" reports everything.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  client:
    description: Comma-separated clients, as id or id@version. By default, the manifest's or those in use.
    default: ""
  max-warnings:
    description: Fail when there are more warnings than this.
    default: ""
  sarif-file:
    description: Also write the findings to this file as SARIF.
    default: ""

outputs:
  markdown-file:
    description: A file that holds the report as Markdown, for a pull-request comment.
    value: ${{ steps.check.outputs.markdown-file }}

runs:
  using: composite
  steps:
    - name: Build briefed
      shell: bash
      working-directory: ${{ github.action_path }}
      run: test -f dist/cli.js || node scripts/prepare.mjs

    # Inputs reach the script as variables, so that a branch name cannot become code.
    - name: Check the instructions
      id: check
      shell: bash
      env:
        INPUT_DIRECTORY: ${{ inputs.directory }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_CLIENT: ${{ inputs.client }}
        INPUT_MAX_WARNINGS: ${{ inputs.max-warnings }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        options=()
        in_checkout() { git -C "$INPUT_DIRECTORY" "$@"; }
        # briefed never fetches, and cannot judge a reference without the history.
        if [ "$(in_checkout rev-parse --is-shallow-repository)" = true ]; then
          in_checkout fetch --quiet --no-tags --unshallow || true
        fi
        if [ "$(in_checkout config --get remote.origin.promisor)" = true ]; then
          in_checkout fetch --quiet --no-tags --refetch --no-filter origin "$(in_checkout rev-parse HEAD)" || true
        fi
        if [ -n "$INPUT_BASE" ] && [ "$INPUT_BASE" != none ]; then
          # The event's base can be older than the commit that GitHub merged the pull request into.
          sides="$(node -e '
            const { GITHUB_EVENT_PATH: path } = process.env;
            const request = path && JSON.parse(fs.readFileSync(path, "utf8")).pull_request;
            if (request) console.log(request.base.sha, request.head.sha);')"
          merged="$(in_checkout rev-parse --verify --quiet 'HEAD^2' || true)"
          if [ "$sides" = "$INPUT_BASE $merged" ]; then INPUT_BASE='HEAD^1'; fi
          options+=("--base=$INPUT_BASE")
        fi
        if [ -s "$INPUT_SARIF_FILE" ] && ! grep -q '"runs"' -- "$INPUT_SARIF_FILE"; then
          echo '::error::sarif-file names a file that is not SARIF, so it is not overwritten'
          exit 2
        fi
        if [ -n "$INPUT_CLIENT" ]; then options+=("--client=$INPUT_CLIENT"); fi
        if [ -n "$INPUT_MAX_WARNINGS" ]; then options+=("--max-warnings=$INPUT_MAX_WARNINGS"); fi

        reports="$(mktemp -d "$RUNNER_TEMP/briefed.XXXXXX")"
        status=0
        node "$GITHUB_ACTION_PATH/dist/cli.js" check ${options[@]+"${options[@]}"} --format github --out "$reports" \
          -- "$INPUT_DIRECTORY" || status=$?
        if [ "$status" -gt 1 ]; then exit "$status"; fi
        cat "$reports/briefed-check.md" >> "$GITHUB_STEP_SUMMARY"
        echo "markdown-file=$reports/briefed-check.md" >> "$GITHUB_OUTPUT"
        if [ -n "$INPUT_SARIF_FILE" ]; then cat "$reports/briefed-check.sarif" > "$INPUT_SARIF_FILE"; fi
        exit "$status"
