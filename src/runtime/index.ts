// The entry of `briefed/runtime`. The loader models are reached only through a dynamic import in discover.ts.
export { BriefedError } from '../errors.js';
export type {
  CompiledContext,
  CompileOptions,
  ContextManifest,
  ContextPart,
  ManifestEntry,
  PartKind,
  Trust,
} from './compile.js';
export { compileContext } from './compile.js';
export { discoverInstructions } from './discover.js';
export { defaultGuard } from './guard.js';
export { readInstructions } from './read.js';
export { type ConflictPolicy, type RenderOptions, renderInstructions } from './render.js';
export { createScope, type InstructionScope, type ScopeMove, type ScopeUpdate } from './scope.js';
export { runHeader } from './trace.js';
export type * from './types.js';
