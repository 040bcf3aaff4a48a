import { EVIDENCE_DIR, LOCK_FILE, STORE_DIR, WORK_DIR } from '../../project/own-output.js';

export const WORKFLOW_FILE = '.github/workflows/instruction-release.yml';

/** Each commit is the one that the tag beside it names in the action's own repository. */
const ACTIONS = {
  checkout: 'actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1',
  node: 'actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0',
  upload: 'actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0',
  download: 'actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1',
};

/** An expression of GitHub's, which a template literal would take for its own. */
const expression = (text: string) => `\${{ ${text} }}`;

/** With the whole history: the classifier needs the merge base, and gate one learns from renames. */
const PREPARE = `      - uses: ${ACTIONS.checkout}
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ${ACTIONS.node}
        with:
          node-version: 24
          package-manager-cache: false
      - name: Install briefed
        run: |
          npm install --prefix "$RUNNER_TEMP/briefed" "\${BRIEFED_PACKAGE:?set this repository variable}"
          echo "$RUNNER_TEMP/briefed/node_modules/.bin" >> "$GITHUB_PATH"`;

function upload(name: string, paths: readonly string[], condition?: string): string {
  return `      - uses: ${ACTIONS.upload}${condition ? `\n        if: ${expression(condition)}` : ''}
        with:
          name: ${name}
          include-hidden-files: true
          path: |
${paths.map((path) => `            ${path}`).join('\n')}`;
}

export function workflowText(): string {
  return `name: repository-instruction-release

on:
  pull_request:
  workflow_dispatch:
    inputs:
      promote:
        description: Promote the candidate if it qualifies
        type: boolean
        default: false
  schedule:
    # A client or a hosted model can change with no commit here. Choose how soon you need to know.
    - cron: "17 5 * * 1"

permissions:
  contents: read

env:
  # What to give to "npm install" to get briefed, such as a git URL with a commit.
  BRIEFED_PACKAGE: ${expression('vars.BRIEFED_PACKAGE')}

jobs:
  classify:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    outputs:
      release_gate: ${expression('steps.closure.outputs.release_gate')}
    steps:
${PREPARE}
      - id: closure
        # The checkout is the pull request's merge commit, and its first parent is the base as it was merged.
        run: briefed affected --base HEAD^1

  qualify:
    needs: classify
    # Only a clear "no" skips the gates. A scheduled or manual run, and a classifier that fails, run them all.
    if: ${expression("!cancelled() && needs.classify.outputs.release_gate != 'false'")}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
${PREPARE}
      - name: Set up the sandbox
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy bubblewrap
          sudo sysctl -ew kernel.apparmor_restrict_unprivileged_userns=0
      - env:
          SHARD: ${expression('matrix.shard')}/${expression('strategy.job-total')}
        run: briefed release qualify --install --shard "$SHARD"
${upload(`instruction-release-shard-${expression('matrix.shard')}`, [`${WORK_DIR}/`], '!cancelled()')}

  evidence:
    needs: qualify
    if: ${expression("!cancelled() && needs.qualify.result != 'skipped'")}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
${PREPARE}
      - uses: ${ACTIONS.download}
        with:
          pattern: instruction-release-shard-*
          merge-multiple: true
          path: ${WORK_DIR}
      - run: briefed release qualify --merge
      - name: Compare with the last known good release
        if: ${expression(`!cancelled() && hashFiles('${LOCK_FILE}') != ''`)}
        run: briefed release diff --format markdown >> "$GITHUB_STEP_SUMMARY"
${upload('instruction-release-evidence', [`${EVIDENCE_DIR}/`], '!cancelled()')}

  promotion:
    needs: evidence
    if: ${expression("!cancelled() && needs.evidence.result == 'success' && inputs.promote")}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    # Give this environment required reviewers, and GitHub authenticates who let the promotion run.
    environment: instruction-release
    steps:
${PREPARE}
      - uses: ${ACTIONS.download}
        with:
          name: instruction-release-evidence
          path: ${EVIDENCE_DIR}
      - run: briefed release promote
      # This workflow cannot push. Unpack the artifact at the root of the repository, and commit it.
${upload('instruction-release-promotion', [LOCK_FILE, `${STORE_DIR}/`])}
`;
}
