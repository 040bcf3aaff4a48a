#!/usr/bin/env node
// The executable, built as CommonJS. Most of a short run would go on compiling, so it loads one command's bundle
// together with the bytecode that the build cached for it.
import { chooseCommand } from './dispatch.js';

const { readFileSync, statSync } = process.getBuiltinModule('node:fs');
const { Script } = process.getBuiltinModule('node:vm');

/** The scripts that were loaded, by file. The build reads their bytecode from here. */
export const loaded = new Map<string, InstanceType<typeof Script>>();
const exported = new Map<string, unknown>();

/**
 * V8 accepts bytecode from any Node with the same V8 release, and then crashes on it if that Node was built otherwise,
 * as for another system. So a cache is named for the executable that made it.
 */
export const CACHE_ENDING = `.${process.version}-${process.platform}-${process.arch}-${statSync(process.execPath, { throwIfNoEntry: false })?.size}.cache`;

function load(id: string): unknown {
  if (id === 'node:process') return process;
  if (!id.startsWith('./')) return process.getBuiltinModule(id) ?? require(id);
  if (!exported.has(id)) exported.set(id, evaluate(id));
  return exported.get(id);
}

function evaluate(id: string): unknown {
  const filename = `${__dirname}/${id.slice(2)}`;
  // The bundles are ASCII, and Latin-1 is the quickest to decode.
  const source = `(function(module,exports,require,__filename){${readFileSync(filename, 'latin1')}\n})`;
  const script = new Script(source, { filename, cachedData: readCache(filename + CACHE_ENDING) });
  loaded.set(filename, script);
  const inner = { exports: {} };
  script.runInThisContext()(inner, inner.exports, load, filename);
  return inner.exports;
}

function readCache(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

// This V8 starts its optimising compiler so early that a run of a fifth of a second pays for it and never gains. Nor
// does such a run gain from compiling each regular expression twice, or from threads that collect a small heap.
// V8 makes no promise about flags that change while it runs. So these are only thresholds that it reads as it goes, and
// are set only where the tests run. `--no-regexp-tier-up` is not safe: it misleads V8 about what is compiled already.
if (process.versions.v8.startsWith('11.') && process.platform === 'linux' && process.arch === 'x64') {
  // A change of flags makes Node set aside its own cached bytecode, so what the command needs is loaded first.
  const isForPrograms = process.argv.some((arg) => arg.startsWith('--format'));
  process.getBuiltinModule('node:child_process');
  process.getBuiltinModule(isForPrograms ? 'node:crypto' : 'node:tty');
  process
    .getBuiltinModule('node:v8')
    .setFlagsFromString('--interrupt-budget=4000000 --regexp-tier-up-ticks=0 --no-parallel-scavenge');
}
// The bundle for help holds every command, and keeps the names of its functions.
load(`./cli-${process.env.BRIEFED_DEBUG ? 'help' : chooseCommand(process.argv.slice(2))}.cjs`);
