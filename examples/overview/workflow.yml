# One table of the releases of many repositories. A matrix holds at most 256 jobs, so each job takes up to ten.
#
# repositories.txt lists them, one owner/name to a line. The secret FLEET_TOKEN may read their contents.
name: instruction releases

on:
  workflow_dispatch:
  schedule:
    - cron: "43 5 * * *"

permissions:
  contents: read

env:
  # What to give to "npm install" to get briefed, such as a git URL with a commit.
  BRIEFED_PACKAGE: ""
  npm_config_allow_git: root
  npm_config_allow_remote: root

jobs:
  list:
    runs-on: ubuntu-24.04
    outputs:
      batches: ${{ steps.list.outputs.batches }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: list
        run: echo "batches=$(tr -d '\r' < repositories.txt | xargs -n 10 | jq -Rcn '[inputs]')" >> "$GITHUB_OUTPUT"

  status:
    needs: list
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        batch: ${{ fromJSON(needs.list.outputs.batches) }}
    env:
      BATCH: ${{ matrix.batch }}
    steps:
      - name: Install briefed
        run: |
          npm install --prefix "$RUNNER_TEMP/briefed" "${BRIEFED_PACKAGE:?write it at the top of this workflow}"
          echo "$RUNNER_TEMP/briefed/node_modules/.bin" >> "$GITHUB_PATH"
      # A repository that cannot be cloned becomes a row that says so.
      - name: Clone
        env:
          GH_TOKEN: ${{ secrets.FLEET_TOKEN }}
        run: for name in $BATCH; do gh repo clone "$name" "$name" -- --recurse-submodules || true; done
      - name: Read the releases
        run: |
          read -ra names <<< "$BATCH"
          briefed release status --table --format json -- "${names[@]}" > rows.json
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: rows-${{ strategy.job-index }}
          path: rows.json

  table:
    needs: status
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: rows-*
      - name: Join the rows
        run: |
          find . -name rows.json -exec jq '.repositories[]' {} + | jq -s 'sort_by(.dir)' > all.json
          {
            echo '```text'
            jq -r '.[] | [.dir, .state, .last_release.release_id // "-", (.pins | join(" ")), "drift: \(.drift | length)", ([.waivers[].contract] | unique | join(" "))] | @tsv' all.json | column -ts $'\t'
            echo '```'
          } >> "$GITHUB_STEP_SUMMARY"
          jq -e 'all(.state == "released")' all.json
