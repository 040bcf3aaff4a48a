# Runs the four contracts in shards, merges them and gates the result. Copy it to .github/workflows/.
#
# Repository variables: BRIEFED_PACKAGE (required: what to give to "npm install", such as a git URL with a commit),
# MODEL_URL and MODEL for compliance, and COPILOT_FIXTURE_REPOSITORY for the cloud agent.
# The cloud agent's job also needs cloud-policy.yaml, copied to .github/.
# To hold later runs to one that passed, give its evidence to "briefed gate --write-allowlist .github/approved-contracts.json".
# Secrets: MODEL_KEY, COPILOT_USER_TOKEN. Each is given to one step only.
name: instruction contracts

on:
  workflow_dispatch:
    inputs:
      trials:
        description: How often each case runs
        required: true
        type: number
      clients:
        description: Comma-separated clients. Their versions come from the manifest.
        required: true
        default: codex
        type: string

permissions:
  contents: read

env:
  BRIEFED_PACKAGE: ${{ vars.BRIEFED_PACKAGE }}
  # Puts the runner's image in the evidence. Change it together with runs-on.
  BRIEFED_IMAGE_DIGEST: ubuntu-24.04
  # npm 12 takes a package from a git URL or a tarball's address only when it is told to.
  npm_config_allow_git: root
  npm_config_allow_remote: root
  TRIALS: ${{ inputs.trials }}
  CLIENTS: ${{ inputs.clients }}

jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Install briefed and its sandbox
        run: |
          npm install --prefix "$RUNNER_TEMP/briefed" "${BRIEFED_PACKAGE:?set this repository variable}"
          echo "$RUNNER_TEMP/briefed/node_modules/.bin" >> "$GITHUB_PATH"
          sudo apt-get update -q
          sudo apt-get install -y -q bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install the clients, before any secret is in the environment
        run: briefed clients install "$CLIENTS"
      - name: Run this shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          MODEL_URL: ${{ vars.MODEL_URL }}
          MODEL: ${{ vars.MODEL }}
          MODEL_KEY: ${{ secrets.MODEL_KEY }}
        run: |
          options=(--trials "$TRIALS" --client "$CLIENTS" --shard "$SHARD" --out "$RUNNER_TEMP/shard")
          if [ -n "$MODEL_URL" ]; then options+=(--model-url "$MODEL_URL" --key-env MODEL_KEY); fi
          if [ -n "$MODEL_URL" ] && [ -n "$MODEL" ]; then options+=(--model "$MODEL"); fi
          # Exit 1 is a result, and the gate judges it.
          briefed contract run "${options[@]}" || [ $? = 1 ]
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() }}
        with:
          name: contract-shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard
          overwrite: true

  gate:
    needs: shard
    # A shard that failed must make this job fail, not skip it.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Install briefed
        run: |
          npm install --prefix "$RUNNER_TEMP/briefed" "${BRIEFED_PACKAGE:?set this repository variable}"
          echo "$RUNNER_TEMP/briefed/node_modules/.bin" >> "$GITHUB_PATH"
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: contract-shard-*
          path: ${{ runner.temp }}/shards
      - name: Merge and gate
        run: |
          briefed contract merge "$RUNNER_TEMP"/shards/* --out "$RUNNER_TEMP/evidence"
          options=("$RUNNER_TEMP/evidence" --client "$CLIENTS")
          if [ -f .github/approved-contracts.json ]; then options+=(--allowlist .github/approved-contracts.json); fi
          briefed gate "${options[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" || [ $? = 1 ]
          briefed gate "${options[@]}"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() }}
        with:
          name: contract-evidence
          path: ${{ runner.temp }}/evidence
          overwrite: true

  copilot-cloud:
    if: ${{ vars.COPILOT_FIXTURE_REPOSITORY != '' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Install briefed
        run: |
          npm install --prefix "$RUNNER_TEMP/briefed" "${BRIEFED_PACKAGE:?set this repository variable}"
          echo "$RUNNER_TEMP/briefed/node_modules/.bin" >> "$GITHUB_PATH"
      - name: Run tasks in the disposable repository
        env:
          GH_TOKEN: ${{ secrets.COPILOT_USER_TOKEN }}
          FIXTURE_REPOSITORY: ${{ vars.COPILOT_FIXTURE_REPOSITORY }}
        run: |
          briefed contract run --trials "$TRIALS" --client copilot-cloud --cloud-repo "$FIXTURE_REPOSITORY" \
            --out "$RUNNER_TEMP/cloud" || [ $? = 1 ]
      - name: Gate
        run: briefed gate "$RUNNER_TEMP/cloud" --client copilot-cloud --policy .github/cloud-policy.yaml
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() }}
        with:
          name: contract-copilot-cloud
          path: ${{ runner.temp }}/cloud
          overwrite: true
