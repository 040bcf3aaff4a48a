import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import type { IndexNode } from './memory.js';
import { dirname, toNativePath } from './paths.js';

/** Writes nodes to disk at their own paths. For layouts that a program has to see as real files. */
export function writeNodes(nodes: Iterable<readonly [string, IndexNode]>): void {
  for (const [path, node] of nodes) {
    const native = toNativePath(path);
    mkdirSync(node.kind === 'dir' ? native : toNativePath(dirname(path)), { recursive: true });
    if (node.kind === 'link') symlinkSync(node.target(), native);
    if (node.kind === 'file') {
      writeFileSync(native, node.read(path, node.size(), 0) ?? '', { mode: node.executable ? 0o755 : 0o644 });
    }
  }
}
