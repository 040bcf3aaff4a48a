// The lines of the guide, in a Neovim without a screen.
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, cliEnv, commit, PROJECT, tempDir, writeRepo } from '../support/repo.js';

const SESSION = `
local function await(find)
  assert(vim.wait(60000, function() return find() ~= nil end, 50), 'nothing came')
  return find()
end
local function coded(code)
  return function() return vim.iter(vim.diagnostic.get()):find(function(one) return one.code == code end) end
end
vim.cmd('filetype on')
vim.cmd.edit('AGENTS.md')
local stale = await(coded('stale-path'))
vim.api.nvim_win_set_cursor(0, { stale.lnum + 1, stale.col })
vim.lsp.buf.code_action({ apply = true })
await(function() return not coded('stale-path')() or nil end)
local mended = vim.api.nvim_buf_get_lines(0, 0, 1, true)[1]
vim.api.nvim_buf_set_lines(0, -1, -1, true, { string.rep('word ', 6544) })
local cut = await(coded('cut-text'))
vim.fn.writefile({ '@gone.md' }, 'CLAUDE.md')
await(coded('broken-import'))
io.write(vim.json.encode({ mended = mended, file = vim.api.nvim_buf_get_name(cut.bufnr), is_dim = cut._tags.unnecessary }))
`;

test('Neovim shows findings for unsaved text and for the disk, and applies a repair', () => {
  const root = writeRepo({
    'AGENTS.md': 'Read `docs/guide.md` first.\n',
    'docs/Guide.md': 'A guide.\n',
    'web/AGENTS.md': '# Web\n\nLeave generated files alone.\n',
  });
  commit(root);
  const home = tempDir();
  const [, documented] = /```lua\n([^`]*)```/.exec(readFileSync(join(PROJECT, 'docs/guides/editor.md'), 'utf8'));
  writeFileSync(join(home, 'session.lua'), documented + SESSION);
  symlinkSync(CLI, join(home, 'briefed'));
  const { stdout, stderr, error } = spawnSync('nvim', ['--headless', '--clean', '-l', join(home, 'session.lua')], {
    cwd: root,
    env: cliEnv({ HOME: home, PATH: `${home}:${process.env.PATH}` }),
    encoding: 'utf8',
  });
  expect(stdout, error?.message ?? stderr).not.toBe('');
  expect(JSON.parse(stdout)).toEqual({
    mended: 'Read `docs/Guide.md` first.',
    file: join(root, 'web/AGENTS.md'),
    is_dim: true,
  });
});
