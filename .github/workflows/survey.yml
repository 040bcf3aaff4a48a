# Measures each client release that is newer than the last survey, and fails when a loader model no longer agrees.
name: survey

on:
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: survey

jobs:
  survey:
    name: ${{ matrix.client }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        client:
          [
            codex,
            claude-code,
            copilot-cli,
            gemini-cli,
            qwen-code,
            opencode,
            kilo,
            crush,
            goose,
            aider,
            pi,
            cline-cli,
            droid,
            kimi-code,
          ]
    env:
      CLIENT: ${{ matrix.client }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - uses: actions/setup-node@v4
        with:
          node-version: 22

      - name: Install the sandbox
        run: |
          sudo apt-get update --quiet
          sudo apt-get install --yes bubblewrap
          # Ubuntu 24.04 keeps user namespaces from programs that have no AppArmor profile.
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0

      - name: Build
        run: npm run tools && npm run build

      # Only a job that passes saves its result, so a release that disagrees fails every day until it is modelled.
      - name: Restore the last result
        uses: actions/cache@v4
        with:
          path: .build/survey.json
          key: survey-${{ matrix.client }}-${{ hashFiles('docs/reference/survey.json') }}-${{ github.run_id }}
          restore-keys: survey-${{ matrix.client }}-${{ hashFiles('docs/reference/survey.json') }}-

      - name: Survey the new releases
        run: |
          mkdir -p .build
          test -f .build/survey.json || cp docs/reference/survey.json .build/survey.json
          node dist/cli.js survey --client "$CLIENT" --new-releases --format markdown \
            --previous .build/survey.json --out .build/survey.json | tee -a "$GITHUB_STEP_SUMMARY"

      - name: Try generated layouts on the newest of them
        run: |
          version=$(jq --raw-output '.changes[-1].to // empty' .build/survey.json)
          if [ -n "$version" ]; then
            npm run --silent sweep -- --client "$CLIENT@$version" --seed "$GITHUB_RUN_ID" --count 40 --stop 3
          fi

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: survey-${{ matrix.client }}
          include-hidden-files: true
          path: |
            .build/survey.json
            .build/disagreements
