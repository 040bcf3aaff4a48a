import { Option } from 'commander';
import { addLiveOptions } from '../live-options.js';
import { addRunLimits, type Command, collect, wholeNumber } from '../options.js';
import { emit, terminal } from '../output.js';
import { withProgress } from '../progress.js';

const DIR = ['[dir]', 'a directory of the repository'] as const;
const BUNDLE = ['--bundle <bundle>', "a bundle's folder or digest; by default, the candidate's newest"] as const;
const report = () => import('../../report/release/text.js');

export function register(program: Command): void {
  const release = program
    .command('release')
    .description('qualify, compare, promote and roll back instructions as one unit')
    .examples('briefed release qualify --install', 'briefed release promote', 'briefed release rollback --dry-run');
  for (const add of [addQualify, addVerify, addApprove, addDiff, addPromote, addRollback, addRevert, addStatus])
    add(release);
}

function addQualify(release: Command): void {
  const qualify = release
    .command('qualify')
    .description('run both gates for every pinned client and execution class, and write a bundle of evidence')
    .argument(...DIR)
    .option('--install', 'install the pinned clients that the cache lacks')
    .option('--trials <n>', "how often each case runs; by default, the manifest's", wholeNumber(1))
    .option('--keep-going', 'run gate two although gate one failed or the tree is dirty')
    .option('--fresh', 'run every trial again, and reuse none from the cache')
    .option('--shard <i/n>', 'run one share of the trials, for --merge to join')
    .option('--merge [dir...]', 'make the bundle from shards; by default, from those in the work folder');
  addRunLimits(addLiveOptions(qualify).option('--jobs <n>', 'how many trials run at once', wholeNumber(1)))
    .formats()
    .examples('briefed release qualify --install', 'briefed release qualify --shard 1/2')
    .action(async (dir: string | undefined, { format, ...options }) => {
      const { releaseQualify } = await import('../../api/release/qualify.js');
      const result = await withProgress((running) => releaseQualify({ dir, ...options, ...running }));
      await emit(format, result, { text: async () => (await report()).renderQualify(result, terminal()) });
      process.exitCode = result.status === 'refused' ? 1 : 0;
    });
}

function addVerify(release: Command): void {
  release
    .command('verify')
    .description('check offline that no file of a bundle was changed, removed or added')
    .argument('[bundle]', "a bundle's folder or digest; by default, every bundle of this repository")
    .option('--digest <sha256>', "the digest that it must have; by default, its folder's name")
    .formats()
    .examples('briefed release verify')
    .action(async (bundle: string | undefined, { format, ...options }) => {
      const result = await (await import('../../api/release/verify.js')).releaseVerify({ bundle, ...options });
      await emit(format, result, { text: async () => (await report()).renderVerify(result, terminal()) });
      process.exitCode = result.status === 'pass' ? 0 : 1;
    });
}

function addApprove(release: Command): void {
  release
    .command('approve')
    .description(
      "record an owner's approval of one gate of one bundle; unsigned, it is a record and not authentication",
    )
    .argument(...DIR)
    .addOption(
      new Option('--gate <gate>', 'gate one or gate two').choices(['integrity', 'behavior']).makeOptionMandatory(),
    )
    .requiredOption('--owner <name>', "who approves: one of the gate's owners, if the manifest lists any")
    .option('--key <file>', "sign with this SSH key, as the manifest's allowed_signers requires")
    .option(...BUNDLE)
    .formats()
    .examples('briefed release approve --gate integrity --owner @platform')
    .action(async (dir: string | undefined, { format, ...options }) => {
      const result = await (await import('../../api/release/approve.js')).releaseApprove({ dir, ...options });
      await emit(format, result, { text: async () => (await report()).renderApprove(result, terminal()) });
      process.exitCode = result.status === 'refused' ? 1 : 0;
    });
}

function addDiff(release: Command): void {
  release
    .command('diff')
    .description('compare two releases in six sections, and say where each difference points')
    .argument(...DIR)
    .option('--from <release>', 'an id, a label, a bundle, "previous" or "candidate"; by default, the last known good')
    .option('--to <release>', 'the same; by default, the candidate')
    .formats('markdown', 'html')
    .examples('briefed release diff', 'briefed release diff --from previous --to last-known-good')
    .action(async (dir: string | undefined, { format, ...options }) => {
      const result = await (await import('../../api/release/diff.js')).releaseDiff({ dir, ...options });
      const words = () => import('../../report/release/diff.js');
      await emit(format, result, {
        text: async () => (await words()).renderReleaseDiff(result, terminal()),
        markdown: async () => (await words()).renderReleaseDiffMarkdown(result),
        html: async () => (await import('../html.js')).releaseDiffHtml(result),
      });
    });
}

function addPromote(release: Command): void {
  release
    .command('promote')
    .description('move the candidate through its next stage; the last makes it the last known good')
    .argument(...DIR)
    .option('--stage <id>', 'the stage to pass, which must be the next')
    .option('--all', 'pass every stage that is left, or none')
    .option(...BUNDLE)
    .option('--dry-run', 'judge the evidence, and write nothing')
    .formats()
    .examples('briefed release promote')
    .action(async (dir: string | undefined, { format, ...options }) => {
      const result = await (await import('../../api/release/promote.js')).releasePromote({ dir, ...options });
      await emit(format, result, { text: async () => (await report()).renderPromote(result, terminal()) });
      process.exitCode = result.status === 'refused' ? 1 : 0;
    });
}

function addRollback(release: Command): void {
  release
    .command('rollback')
    .description("restore a release's instructions, loader settings, client pins and baseline together")
    .argument(...DIR)
    .option('--to <release>', 'an id, a label or "previous"; by default, the last known good')
    .option('--dry-run', 'show the plan, and write nothing')
    .option(
      '--restore <file>',
      'consent to reverting or deleting this document, or other imported file; repeat it',
      collect,
    )
    .option('-y, --yes', 'consent to that for every such file')
    .option('--keep <file>', 'leave this file as it is; repeat it', collect)
    .option('--install', "install the release's clients that the cache lacks")
    .formats()
    .examples('briefed release rollback --dry-run', 'briefed release rollback --to previous')
    .action(async (dir: string | undefined, { format, yes, restore, ...options }) => {
      const { releaseRollback } = await import('../../api/release/rollback.js');
      const result = await withProgress((running) =>
        releaseRollback({ dir, restore: yes ?? restore, ...options, ...running }),
      );
      await emit(format, result, { text: async () => (await report()).renderRollback(result, terminal()) });
      process.exitCode = result.status === 'refused' || !result.verified ? 1 : 0;
    });
}

function addRevert(release: Command): void {
  release
    .command('revert')
    .description('undo what one release changed, and keep later work; the result is a new candidate')
    .argument('[release]', 'an id or a label; by default, the last known good')
    .option('--dir <dir>', 'a directory of the repository')
    .option('--dry-run', 'show the plan, and write nothing')
    .option('--restore <file>', 'consent to changing this document, or other imported file; repeat it', collect)
    .option('-y, --yes', 'consent to that for every such file')
    .option('--keep <file>', 'leave this file as it is; repeat it', collect)
    .formats()
    .examples('briefed release revert --dry-run', 'briefed release revert ri-3f2a')
    .action(async (name: string | undefined, { format, yes, restore, ...options }) => {
      const { releaseRevert } = await import('../../api/release/revert.js');
      const result = await releaseRevert({ release: name, restore: yes ?? restore, ...options });
      await emit(format, result, { text: async () => (await report()).renderRevert(result, terminal()) });
      process.exitCode = result.status === 'refused' ? 1 : 0;
    });
}

function addStatus(release: Command): void {
  release
    .command('status')
    .description('show the candidate, its stage, the last known good, drift from it, and the history')
    .argument('[dir...]', 'a directory of the repository; several give one table, with a row for each')
    .option(
      '--check',
      'exit 1 unless the working tree is the release in the lock file, as it was tested; it needs no client',
    )
    .option('--table', 'give that table for one directory too, as --format markdown does')
    .formats('markdown')
    .examples('briefed release status --check', 'briefed release status ~/src/*/')
    .action(async (dirs: string[], { format, check, table }) => {
      const isTable = dirs.length > 1 || table || format === 'markdown';
      const { matches_lock } = await (isTable ? showOverview(dirs, format) : showStatus(dirs[0], format));
      process.exitCode = check && !matches_lock ? 1 : 0;
    });
}

async function showStatus(dir: string | undefined, format: Parameters<typeof emit>[0]) {
  const result = await (await import('../../api/release/status.js')).releaseStatus({ dir });
  await emit(format, result, { text: async () => (await report()).renderStatus(result, terminal()) });
  return result;
}

async function showOverview(dirs: string[], format: Parameters<typeof emit>[0]) {
  const { releaseOverview } = await import('../../api/release/overview.js');
  const { renderOverview, renderOverviewMarkdown } = await import('../../report/release/overview.js');
  const result = await releaseOverview({ dirs: dirs.length > 0 ? dirs : ['.'] });
  await emit(format, result, {
    text: () => renderOverview(result, terminal()),
    markdown: () => renderOverviewMarkdown(result),
  });
  return result;
}
