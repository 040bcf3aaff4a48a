#!/usr/bin/env node
import module from 'node:module';

// Node 22.1 and later keep the compiled code of the modules that are loaded from here on.
(module as { enableCompileCache?(): void }).enableCompileCache?.();
const { main } = await import('./main.js');
await main(process.argv.slice(2));
