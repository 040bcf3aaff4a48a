// Disks that this machine may lack, played by stand-ins for `node:fs` and `node:path`.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { commit, writeRepo } from '../support/repo.js';

const PLATFORM = process.platform;

afterEach(() => {
  Object.defineProperty(process, 'platform', { value: PLATFORM });
  vi.doUnmock('node:fs');
  vi.doUnmock('node:path');
  vi.resetModules();
});

describe('a disk that folds case, and gives each spelling its own inode as FUSE does', () => {
  function foldCase() {
    const spell = (typed) => {
      if (typed === '/') return typed;
      const [dir, name] = [spell(path.dirname(typed)), path.basename(typed)];
      if (!fs.existsSync(dir)) return typed;
      return path.join(dir, fs.readdirSync(dir).find((one) => one.toLowerCase() === name.toLowerCase()) ?? name);
    };
    let inodes = 0;
    vi.resetModules();
    vi.doMock('node:fs', () => ({
      ...fs,
      realpathSync: { native: (typed) => fs.statSync(spell(typed)) && typed },
      renameSync: (from, to) => fs.renameSync(spell(from), spell(to)),
      openSync: (typed, ...rest) => fs.openSync(spell(typed), ...rest),
      readFileSync: (typed, options) => fs.readFileSync(spell(typed), options),
      rmSync: (typed, options) => fs.rmSync(spell(typed), options),
      lstatSync: (typed, options) => {
        const stats = fs.lstatSync(spell(typed), options);
        return stats && Object.assign(stats, { ino: ++inodes });
      },
    }));
  }

  test('a name matches only as the directory spells it', async () => {
    const root = writeRepo({ 'agents.md': 'lower', 'CLAUDE.md': 'upper' });
    foldCase();
    const { openWorkingTree } = await import('../../src/tree/workspace.js');
    const { view } = openWorkingTree(root).workspace;
    const names = ['agents.md', 'AGENTS.md', 'CLAUDE.md', 'CLAUDE.MD', 'claude.md'];
    expect(names.filter((name) => view.exists(`${root}/${name}`))).toEqual(['agents.md', 'CLAUDE.md']);
  });

  test('a launch directory may be typed in any case, and files are listed as the disk spells them', async () => {
    const root = writeRepo({ 'Web/AGENTS.md': 'text' });
    commit(root);
    fs.renameSync(`${root}/Web/AGENTS.md`, `${root}/Web/Agents.md`);
    foldCase();
    const { openWorkingTree } = await import('../../src/tree/workspace.js');
    const { workspace, dir } = openWorkingTree(`${root}/web`.toUpperCase());
    expect([dir, workspace.files()]).toEqual([`${root}/Web`, [`${root}/Web/Agents.md`]]);
  });

  test('a repair changes the case of a name', async () => {
    const root = writeRepo({ 'agents.md': 'text' }, { git: [] });
    foldCase();
    const { check } = await import('../../src/api/check.js');
    await check({ dir: root, client: 'codex', fix: true });
    expect(fs.readdirSync(root)).toEqual(['AGENTS.md']);
  });

  test('what would be committed keeps the spelling of the index', async () => {
    const root = writeRepo({ 'AGENTS.md': 'text' });
    commit(root);
    fs.renameSync(`${root}/AGENTS.md`, `${root}/Agents.md`);
    foldCase();
    const { trackableWorkspace } = await import('../../src/tree/portable.js');
    const workspace = trackableWorkspace(root);
    expect(Buffer.from(workspace.view.read(`${workspace.root}/AGENTS.md`) ?? []).toString()).toBe('text');
  });
});

describe('Windows', () => {
  async function onWindows(lstatSync = fs.lstatSync) {
    Object.defineProperty(process, 'platform', { value: 'win32' });
    vi.resetModules();
    vi.doMock('node:path', () => ({ ...path.win32, posix: path.posix }));
    vi.doMock('node:fs', () => ({ ...fs, lstatSync }));
    return { ...(await import('../../src/tree/paths.js')), ...(await import('../../src/tree/disk.js')) };
  }

  test.each([
    ['C:\\My Projects\\repo', '/C:/My Projects/repo', 'C:\\My Projects\\repo'],
    ['c:/repo/', '/C:/repo', 'C:\\repo'],
    ['D:\\', '/D:', 'D:\\'],
    ['\\\\server\\share\\repo', '/UNC:server:share/repo', '\\\\server\\share\\repo'],
    ['\\\\wsl$\\Debian', '/UNC:wsl$:Debian', '\\\\wsl$\\Debian\\'],
  ])('%s is %s in a view', async (typed, inView, native) => {
    const { toViewPath, toNativePath } = await onWindows();
    expect([toViewPath(typed), toNativePath(inView)]).toEqual([inView, native]);
  });

  test('a walk past the top of a drive does not look in the current directory', async () => {
    const asked = [];
    const { diskStore } = await onWindows((native) => void asked.push(native));
    for (const name of ['/AGENTS.md', '/etc', '/.git', '/C:/AGENTS.md']) diskStore().entry(name);
    expect(asked).toEqual(['C:\\AGENTS.md']);
  });
});
