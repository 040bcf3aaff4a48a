// V8 is tuned for programs that run long, and most runs here take a fifth of a second. It makes no promise about flags
// that change while it runs, so these are only thresholds that it reads as it goes. `--no-regexp-tier-up`, for one, is
// not safe: it misleads V8 about what is compiled already.

const FLAGS = [
  // The optimising compiler would start so early that a short run pays for it and never gains.
  '--interrupt-budget=4000000',
  // Each regular expression would be compiled twice.
  '--regexp-tier-up-ticks=0',
  '--no-parallel-scavenge',
];

/** It acts only on the engine and system that the tests run on. */
export function tuneEngine(): void {
  if (!process.versions.v8.startsWith('11.') || process.platform !== 'linux' || process.arch !== 'x64') return;
  // A change of flags makes Node set aside its own cached bytecode, so what the command needs is loaded first.
  const isForPrograms = process.argv.some((arg) => arg.startsWith('--format'));
  process.getBuiltinModule('node:child_process');
  process.getBuiltinModule(isForPrograms ? 'node:crypto' : 'node:tty');
  process.getBuiltinModule('node:v8').setFlagsFromString(FLAGS.join(' '));
}
