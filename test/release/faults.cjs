// Makes the n-th change to the disk go wrong. Loaded with --require, it kills the process there.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');

const CHANGES = ['openSync', 'writeFileSync', 'mkdirSync', 'symlinkSync', 'renameSync', 'rmSync', 'rmdirSync'];
const FREEING = ['rmSync', 'rmdirSync'];

/** Calls `fail` in place of the n-th change and each later one, after half of any data is written. Returns an undo. */
function failFrom(n, names, fail) {
  const originals = Object.fromEntries(names.map((name) => [name, fs[name]]));
  let count = 0;
  let isInside = false;
  for (const name of names) {
    fs[name] = (...args) => {
      const changesNothing =
        (name === 'openSync' && !/^[wa]/.test(args[1])) || (name === 'mkdirSync' && fs.existsSync(args[0]));
      if (isInside || changesNothing) return originals[name](...args);
      isInside = true;
      try {
        if (++count < n) return originals[name](...args);
        if (name === 'writeFileSync') originals[name](args[0], args[1].slice(0, args[1].length >> 1));
        return fail();
      } finally {
        isInside = false;
      }
    };
  }
  syncBuiltinESMExports();
  return () => {
    Object.assign(fs, originals);
    syncBuiltinESMExports();
  };
}

exports.fillDiskAt = (n) =>
  failFrom(n, [...CHANGES.filter((name) => !FREEING.includes(name)), 'fsyncSync'], () => {
    throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
  });

if (process.env.KILL_AT) failFrom(Number(process.env.KILL_AT), CHANGES, () => process.kill(process.pid, 'SIGKILL'));
