#!/usr/bin/env node
// The executable, built as CommonJS. Most of a short run would go on compiling, so it loads one command's bundle
// together with the bytecode that the build cached for it.
import { chooseCommand } from './dispatch.js';
import { tuneEngine } from './engine.js';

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

tuneEngine();
// The bundle for help holds every command, and keeps the names of its functions.
load(`./cli-${process.env.BRIEFED_DEBUG ? 'help' : chooseCommand(process.argv.slice(2))}.cjs`);
