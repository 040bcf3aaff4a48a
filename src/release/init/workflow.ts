import { misuse } from '../../errors.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { EVIDENCE_DIR, LOCK_FILE, STORE_DIR, WORK_DIR } from '../../project/own-output.js';

export const WORKFLOW_FILE = '.github/workflows/instruction-release.yml';

/** Each commit is the one that the tag beside it names in the action's own repository. */
const ACTIONS = {
  checkout: 'actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1',
  node: 'actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0',
  cache: 'actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5',
  upload: 'actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0',
  download: 'actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1',
};

/** An expression of GitHub's, which a template literal would take for its own. */
const expression = (text: string) => `\${{ ${text} }}`;

/** A moving label such as `ubuntu-latest` would change the clients' surroundings with no commit. */
const RUNNER = 'ubuntu-24.04';
const RELEASE_BRANCH = 'briefed/release';

export interface WorkflowFacts {
  /** What `npm install` takes to get briefed. */
  package: string | null;
  /** The branch into which pull requests are merged. */
  branch: string;
  /** Whether the manifest's base comes from a package. */
  needsPackages: boolean;
  /** The canary repositories of the manifest's stages. `url` is null where no checkout here gives one. */
  canaries: { path: string; url: string | null }[];
}

/** With the whole history: the classifier needs the merge base, and gate one learns from renames. */
function prepare({ needsPackages }: WorkflowFacts): string {
  const packages = `
      - name: Install the package that the manifest extends
        run: npm ci --ignore-scripts`;
  return `      - uses: ${ACTIONS.checkout}
        with:
          fetch-depth: 0
          submodules: recursive
          persist-credentials: false
      - uses: ${ACTIONS.node}
        with:
          node-version: 24
          package-manager-cache: false
      - name: Install briefed
        env:
          # npm 12 takes a package from a git URL or a tarball's address only when it is told to.
          npm_config_allow_git: root
          npm_config_allow_remote: root
        run: |
          npm install --prefix "$RUNNER_TEMP/briefed" "\${BRIEFED_PACKAGE:?write it at the top of this workflow}"
          echo "$RUNNER_TEMP/briefed/node_modules/.bin" >> "$GITHUB_PATH"${needsPackages ? packages : ''}`;
}

const SET_UP_SANDBOX = `      - name: Set up the sandbox
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy bubblewrap
          sudo sysctl -ew kernel.apparmor_restrict_unprivileged_userns=0`;

const MERGE_SHARDS = `      - uses: ${ACTIONS.download}
        with:
          pattern: instruction-release-shard-*
          merge-multiple: true
          path: ${WORK_DIR}
      - run: briefed release qualify --merge
      - name: Compare with the last known good release
        if: ${expression(`!cancelled() && hashFiles('${LOCK_FILE}') != ''`)}
        run: briefed release diff --format markdown >> "$GITHUB_STEP_SUMMARY"
${upload('instruction-release-evidence', `${EVIDENCE_DIR}/`)}`;

function upload(name: string, path: string): string {
  return `      - uses: ${ACTIONS.upload}
        if: ${expression('!cancelled()')}
        with:
          name: ${name}
          include-hidden-files: true
          overwrite: true
          path: ${path}`;
}

function qualifyCanaries({ canaries }: WorkflowFacts): string {
  const steps = canaries.map(
    ({ path, url }) => `      - name: Qualify a canary repository
        env:
          FOLDER: ${literal(path)}
          # A private repository needs a token in its address, from a secret.
          ADDRESS: ${literal(url ?? '')}
        run: |
          [ -e "$FOLDER/.git" ] || git clone -- "\${ADDRESS:?write it in this workflow}" "$FOLDER"
          briefed release qualify --install -- "$FOLDER"`,
  );
  return steps.length === 0 ? '' : `${[SET_UP_SANDBOX, ...steps].join('\n')}\n`;
}

/** GitHub evaluates an expression wherever it stands, and has no way to quote one. */
function literal(text: string): string {
  if (text.includes('${{'))
    throw misuse(`"${text}" cannot be written into a workflow; it would be run as an expression`);
  return JSON.stringify(text);
}

export function workflowText(facts: WorkflowFacts): string {
  const isRelease = `(github.event_name == 'push' || github.event_name == 'workflow_dispatch') && github.ref_name == '${facts.branch.replaceAll("'", "''")}'`;
  return `name: repository-instruction-release

on:
  pull_request:
  push:
    branches: [${literal(facts.branch)}]
  workflow_dispatch:
  schedule:
    # Runs every trial anew, and fails if the instructions are not the released ones. Choose how soon you need to know.
    - cron: "17 5 * * 1"

permissions:
  contents: read

# Releases take turns, and a new push to a pull request ends the run before it.
concurrency:
  group: instruction-release-${expression('github.event_name')}-${expression('github.ref')}
  cancel-in-progress: ${expression("github.event_name == 'pull_request'")}

env:
  # What to give to "npm install" to get briefed, such as a git URL with a commit. A fork gets no repository variable.
  BRIEFED_PACKAGE: ${literal(facts.package ?? '')}
  # Names the runner's image in the evidence. Change it together with runs-on.
  BRIEFED_IMAGE_DIGEST: ${RUNNER}

jobs:
  classify:
    runs-on: ${RUNNER}
    timeout-minutes: 10
    outputs:
      release_gate: ${expression('steps.closure.outputs.release_gate || steps.lock.outputs.release_gate')}
    steps:
${prepare(facts)}
      # The checkout is the pull request's merge commit, and its first parent is the base as it was merged.
      - id: closure
        if: github.event_name == 'pull_request'
        run: briefed affected --base HEAD^1
      - if: github.event_name == 'pull_request'
        run: briefed check --base HEAD^1
      - id: lock
        if: github.event_name == 'push'
        run: if briefed release status --check; then echo release_gate=false >> "$GITHUB_OUTPUT"; fi
      - name: Fail on drift from the lock file
        if: github.event_name == 'schedule'
        run: briefed release status --check

  qualify:
    needs: classify
    # Only a clear "no" skips the gates. A scheduled or manual run, and a classifier that fails, run them all.
    if: ${expression("!cancelled() && needs.classify.outputs.release_gate != 'false'")}
    runs-on: ${RUNNER}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
${prepare(facts)}
${SET_UP_SANDBOX}
      - uses: ${ACTIONS.cache}
        with:
          path: |
            ~/.cache/briefed/clients
            ~/.cache/briefed/node
          key: briefed-clients-${RUNNER}-${expression(`hashFiles('${MANIFEST_FILE}', '${LOCK_FILE}')`)}
          restore-keys: briefed-clients-${RUNNER}-
      # What a pull request saves here is never restored for another branch.
      - uses: ${ACTIONS.cache}
        with:
          path: ~/.cache/briefed/trials
          key: briefed-trials-${expression('matrix.shard')}-${expression('github.run_id')}
          restore-keys: briefed-trials-${expression('matrix.shard')}-
      - env:
          SHARD: ${expression('matrix.shard')}/${expression('strategy.job-total')}
          FRESH: ${expression("github.event_name == 'schedule' && 'yes' || ''")}
        run: briefed release qualify --install --shard "$SHARD" \${FRESH:+--fresh}
${upload(`instruction-release-shard-${expression('matrix.shard')}`, `${WORK_DIR}/`)}

  evidence:
    needs: qualify
    if: ${expression(`!cancelled() && needs.qualify.result != 'skipped' && !(${isRelease})`)}
    runs-on: ${RUNNER}
    timeout-minutes: 15
    steps:
${prepare(facts)}
${MERGE_SHARDS}

  release:
    needs: qualify
    if: ${expression(`!cancelled() && needs.qualify.result != 'skipped' && ${isRelease}`)}
    runs-on: ${RUNNER}
    timeout-minutes: 45
    # Give this environment required reviewers, and GitHub authenticates who let the promotion run.
    environment: instruction-release
    permissions:
      contents: write
      pull-requests: write
    steps:
${prepare(facts)}
${MERGE_SHARDS}
${qualifyCanaries(facts)}      - run: briefed release promote --all
      # The repository's settings must allow GitHub Actions to create pull requests.
      - name: Propose the lock file
        env:
          GH_TOKEN: ${expression('github.token')}
        run: |
          git add -- ${LOCK_FILE} ${STORE_DIR}
          if git diff --cached --quiet; then exit 0; fi
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \\
            commit --quiet --message 'Release the instructions'
          header="AUTHORIZATION: basic $(printf 'x-access-token:%s' "$GH_TOKEN" | base64 -w0)"
          git -c http.extraheader="$header" push --force origin HEAD:refs/heads/${RELEASE_BRANCH}
          if [ -z "$(gh pr list --head ${RELEASE_BRANCH} --json isCrossRepository --jq '.[] | select(.isCrossRepository | not)')" ]; then
            gh pr create --head ${RELEASE_BRANCH} --base "$GITHUB_REF_NAME" --title 'Release the instructions' \\
              --body 'Both gates and every stage have passed. "briefed release status" names the run that keeps the evidence.'
          fi
`;
}
