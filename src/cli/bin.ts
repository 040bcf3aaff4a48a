#!/usr/bin/env node
import module from 'node:module';

// Node 22.1 and later keep the compiled code of the modules that are loaded from here on.
(module as { enableCompileCache?(): void }).enableCompileCache?.();
const args = process.argv.slice(2);
/** The build makes this file of hook-alone.ts. */
const HOOK_ALONE = './hook.js';
const { start }: typeof import('./hook-alone.js') = await (args[0] === 'hook'
  ? import(HOOK_ALONE)
  : import('./commands.js'));
await start(args);
