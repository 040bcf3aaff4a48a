import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { briefed, commit, tempDir, writeFiles, writeRepo } from '../support/repo.js';

const TREE = {
  '.codex/config.toml': 'project_doc_max_bytes = 60\n',
  'AGENTS.md': '# Shop\nSee [the guide](guide.md).\n',
  'CLAUDE.md': 'Before.\n@AGENTS.md\nAfter.\n@gone.md\n',
  'GEMINI.md': 'Before.\n@./AGENTS.md\nAfter.\n',
  'web/AGENTS.md': '# Wéb\nKeep this part, lose that part.\n## Testing\n<img src=x onerror="document.title=1">\u202E\n',
};

let browser;
beforeAll(async () => {
  const programs = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((dir) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(dir, name)));
  const executablePath = programs.find(existsSync);
  if (!executablePath) throw new Error('these tests need chromium on PATH');
  browser = await chromium.launch({ executablePath });
});
afterAll(() => browser?.close());

/** Opens a command's page from a file, offline. The test fails if the page errs or asks for anything else. */
async function open(root, args, options = {}) {
  const file = join(tempDir(), 'report.html');
  writeFileSync(file, briefed(root, [...args, '--format', 'html']).stdout);
  const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(120_000);
  const troubles = [];
  page.on('pageerror', ({ message }) => troubles.push(message));
  page.on('console', (message) => troubles.push(message.text()));
  page.on('request', (request) => request.isNavigationRequest() || troubles.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(troubles).toEqual([]);
  });
  await page.goto(pathToFileURL(file).href);
  return page;
}

const focused = (page) =>
  page.evaluate(() => document.activeElement.getAttribute('aria-label') ?? document.activeElement.id);

describe('the report in Chromium', () => {
  it('strikes out from the exact byte, shows findings in place, and keeps text as text', async () => {
    const page = await open(writeRepo(TREE), ['explain']);
    await page.selectOption('#directory', 'web');
    const kept = 60 - Buffer.byteLength(TREE['AGENTS.md']);
    expect(await page.textContent('.frontier')).toContain(`Cut at byte ${kept} of`);
    expect(await page.locator('.pane del').first().textContent()).toBe(
      Buffer.from(TREE['web/AGENTS.md']).subarray(kept).toString().split('\n')[0],
    );
    expect(await page.textContent('[data-part="AGENTS.md"] [data-line="2"] + .note')).toContain(
      'guide.md does not exist',
    );
    expect(await page.textContent('.pane .body')).toContain('<img src=x onerror="document.title=1">\\u{202e}');
    expect(await page.locator('img').count()).toBe(0);

    await page.reload();
    expect(await page.inputValue('#directory')).toBe('web');
  });

  it('draws imports as a tree, and puts their text where the client does', async () => {
    const page = await open(writeRepo(TREE), ['explain']);
    const lines = async () => (await page.locator('.pane .line').allTextContents()).join('|');
    await page.getByRole('button', { name: 'CLAUDE.md, Claude Code' }).click();
    expect(await page.locator('.outline li li code').allTextContents()).toEqual(['AGENTS.md', '@gone.md']);
    expect(await lines()).toMatch(/After\..*# Shop/);
    await page.getByRole('button', { name: 'GEMINI.md, Gemini CLI' }).click();
    expect(await lines()).toMatch(/Before\..*# Shop.*After\./);
  });

  it('works by keyboard alone', async () => {
    const page = await open(writeRepo(TREE), ['explain']);
    for (let step = 0; step < 12 && (await focused(page)) !== 'filter'; step++) await page.keyboard.press('Tab');
    await page.keyboard.press('Tab');
    expect(await focused(page)).toBe('AGENTS.md, Codex: sent, predicted');
    for (const key of ['End', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    expect(await focused(page)).toMatch(/^web\/AGENTS\.md, Claude Code: lost/);
    expect(await page.textContent('.pane .body > .note')).toContain('CLAUDE.md turns off the fallback');
    await page.locator('.budgets button').first().press('Enter');
    expect(await focused(page)).toMatch(/^web\/AGENTS\.md, Codex: cut/);
  });

  it.each(['light', 'dark'])('has readable text in %s, and fits a phone', async (colorScheme) => {
    const page = await open(writeRepo(TREE), ['explain', 'web'], {
      colorScheme,
      viewport: { width: 390, height: 800 },
    });
    const { isDark, least } = await page.evaluate(() => {
      const luminance = (name) => {
        const hex = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim().slice(1);
        const channels = (hex.length === 3 ? [...hex].map((digit) => digit + digit) : hex.match(/../g)).map(
          (pair) => Number.parseInt(pair, 16) / 255,
        );
        const [red, green, blue] = channels.map((value) =>
          value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4,
        );
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
      };
      const ratios = ['text', 'soft', 'accent', 'good', 'warn', 'bad', 'info'].flatMap((ink) =>
        ['page', 'card', 'sunken'].map((paper) => luminance(ink) / luminance(paper)),
      );
      return { isDark: luminance('page') < 0.5, least: Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio))) };
    });
    expect(isDark).toBe(colorScheme === 'dark');
    expect(least).toBeGreaterThanOrEqual(4.5);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const before = await paper();
    await page.click('#theme');
    expect(await paper()).not.toBe(before);
  });

  it('leads from an effect of a diff to its place in the briefing', async () => {
    const root = writeRepo({ ...TREE, '.codex/config.toml': '' });
    commit(root);
    writeFiles(root, TREE);
    const page = await open(root, ['diff', '--base', 'HEAD']);
    expect(await page.textContent('#effects article')).toContain(
      "pushes “Testing” of web/AGENTS.md out of Codex's budget in web/.",
    );
    await page.click('#effects .link');
    expect(await focused(page)).toMatch(/^web\/AGENTS\.md, Codex: cut/);
  });

  it('draws 2,000 instruction files a page at a time, and finds any of them', async () => {
    const packages = Array.from({ length: 1999 }, (_, at) => [`packages/p${at}/AGENTS.md`, `# Package ${at}\n`]);
    const page = await open(writeRepo({ 'AGENTS.md': 'root\n', ...Object.fromEntries(packages) }), [
      'explain',
      '--client',
      'codex',
    ]);
    expect(await page.textContent('.map .foot')).toContain('150 of 2,000 files');
    expect(await page.locator('*').count()).toBeLessThan(5000);
    await page.fill('#filter', 'p1998/');
    expect(await page.locator('.grid tbody th').allTextContents()).toEqual(['packages/p1998/AGENTS.md']);
    await page.selectOption('#directory', 'packages/p1998');
    expect(await page.textContent('.pane .body')).toContain('# Package 1998');
  });
});

describe('finding an answer in the report', () => {
  const cell = (page, name) => page.getByRole('button', { name });
  const heading = (page) => page.textContent('.pane h3');
  const inView = (page, selector) =>
    page
      .locator(selector)
      .first()
      .evaluate((element) => {
        const { left, top, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(left + 8, top + height / 2));
      });
  const visit = async (page, hash) => {
    await page.goto(page.url().replace(/#.*|$/, hash));
    await page.reload();
  };

  it("finds a rule's words, and says which clients get each line", async () => {
    const page = await open(writeRepo(TREE), ['explain']);
    await page.selectOption('#directory', 'web');
    const marks = async (words) => {
      await page.fill('#filter', words);
      return page.locator('tr.found > *').allTextContents();
    };
    expect((await marks('LOSE  that part')).slice(0, 2)).toEqual([expect.stringContaining('web/AGENTS.md:2'), 'cut']);
    expect((await marks('keep this'))[1]).toBe('sent');
    await page.click('tr.found button');
    expect(await page.textContent('.sought')).toContain('Keep this part');
  });

  it('follows the address: Back, a pasted link, and a reload after a section', async () => {
    const page = await open(writeRepo(TREE), ['explain']);
    await cell(page, 'CLAUDE.md, Claude Code').click();
    await cell(page, 'GEMINI.md, Gemini CLI').click();
    const link = page.url();
    await page.goBack();
    await expect.poll(() => heading(page)).toContain('Claude Code');
    await page.goto(link);
    await expect.poll(() => heading(page)).toContain('Gemini CLI');
    await page.getByRole('link', { name: 'Findings' }).click();
    await page.reload();
    expect(await heading(page)).toContain('Gemini CLI');
    expect(await inView(page, '#findings h2')).toBe(true);
  });

  it("opens a finding's link at its line, under a client that reads the file", async () => {
    const tree = {
      'AGENTS.md': 'Hi\n',
      'CLAUDE.md': `${'Line.\n'.repeat(300)}See [it](gone.md).\n${'Line.\n'.repeat(300)}`,
    };
    const page = await open(writeRepo(tree), ['check']);
    await visit(page, await page.getAttribute('#findings a.link', 'href'));
    expect(await heading(page)).toContain('Claude Code');
    expect(await inView(page, '[data-line="301"].line')).toBe(true);
  });

  it.each(['#dir=.&client=codex&file=gone.md', '#dir=gone&client=codex&file=AGENTS.md', '#dir=.&client=nobody'])(
    'invents no answer for %s',
    async (hash) => {
      const page = await open(writeRepo(TREE), ['explain']);
      await visit(page, hash);
      expect(await page.textContent('.pane')).toContain('Not in this report');
    },
  );

  it("keeps the answer and the row's name in view on a phone", async () => {
    const page = await open(writeRepo(TREE), ['explain'], { viewport: { width: 400, height: 700 } });
    await page.locator('.rows').scrollIntoViewIfNeeded();
    await page.locator('.rows').evaluate((rows) => rows.scrollTo(1000, 0));
    expect(await inView(page, '.grid tbody th')).toBe(true);
    await cell(page, 'GEMINI.md, Gemini CLI').click();
    expect(await inView(page, '.pane h3')).toBe(true);
  });

  it("gives a cut its remedy on the diff page, and shows only a briefing's own findings", async () => {
    const root = writeRepo({ ...TREE, '.codex/config.toml': '' });
    commit(root);
    writeFiles(root, TREE);
    const changed = await open(root, ['diff', '--base', 'HEAD']);
    expect(await changed.textContent('.frontier')).toMatch(/Move at least \d+ bytes/);
    const page = await open(root, ['explain']);
    await visit(page, '#dir=web&client=copilot-cli&file=web/AGENTS.md');
    expect(await page.textContent('.pane')).not.toContain('truncated');
    await visit(page, '#dir=web&client=codex&file=web/AGENTS.md');
    expect(await page.textContent('.pane')).toContain('truncated');
    const legend = await page.textContent('.legend');
    for (const mark of await page.locator('.grid .badge').allTextContents())
      expect(legend).toContain(mark.replace(/ to .*/, ''));
  });

  it('spells out a hidden character', async () => {
    const page = await open(writeRepo({ 'AGENTS.md': 'Be\u2060 kind.\nAnd\u200b brief.\n' }), ['check']);
    expect(await page.locator('#findings mark').allTextContents()).toEqual(['\\u{2060}', '\\u{200b}']);
    expect(await page.textContent('.pane .line')).toBe('Be\\u{2060} kind.');
  });
});
