import { describe, expect, it } from 'vitest';
import { commit, writeFiles, writeRepo } from '../support/repo.js';
import { shown, staleAt, staleIn } from './stale-support.js';

const manifest = (name, scripts, rest = {}) => JSON.stringify({ name, scripts, ...rest });
const TREE = {
  'package.json': manifest('shop', { build: 'tsc', 'test:unit': 'vitest' }, { devDependencies: { vitest: '1' } }),
  'apps/site/package.json': manifest('@shop/web', { dev: 'vite' }),
  Makefile:
    'include mk/db.mk\nIMAGES = api worker\n.PHONY: all stale\nall check: x\n\techo\nimage-%:\n\techo\n$(IMAGES):\n\techo\n',
  'mk/db.mk': 'migrate:\n\techo\n',
  justfile: 'alias t := test\nmod infra\nport := "80"\ntest filter="a:b":\n  echo\n@serve *args: test\n  echo\n',
  'scripts/seed.sh': '#!/bin/sh\n',
  'scripts/ok.sh': { text: '#!/bin/sh\n', executable: true },
};
const block = (command) => `\`\`\`sh\n${command}\n\`\`\`\n`;
const run = (command, tree = {}) => shown(staleIn({ ...TREE, ...tree, 'AGENTS.md': block(command) }));

describe('stale-command', () => {
  it('reads a command that was pasted with no-break spaces', () => {
    expect(shown(staleIn({ ...TREE, 'AGENTS.md': 'Run `npm\u00A0run\u00A0verify`.' }))).toEqual(['error verify']);
  });

  it.each([
    ['npm run verify', 'error verify'],
    ['npm test', 'error test'],
    ['$ CI=1 pnpm test:e2e --watch # all', 'error test:e2e'],
    ['yarn build && yarn lint', 'error lint'],
    ['pnpm --filter @shop/web build', 'error build'],
    ['pnpm --filter=@shop/admin dev', 'warning @shop/admin'],
    ['npm run build -w apps/site', 'error build'],
    ['yarn workspace @shop/web build', 'error build'],
    ['cd apps/site && npm run build', 'error build'],
    ['make -j 4 V=1 deploy', 'error deploy'],
    ['make stale', 'error stale'],
    ['just deploy prod', 'error deploy'],
    ['just port', 'error port'],
    ['./scripts/seed.sh --all', 'error ./scripts/seed.sh'],
  ])('reports %s', (command, expected) => {
    expect(run(command)).toEqual([expected]);
  });

  it.each([
    'npm run build -- --watch; pnpm test:unit',
    'npm install && pnpm add x && yarn && bun test && npx verify',
    'pnpm vitest run; yarn tsc; pnpm turbo build',
    'pnpm dev; pnpm -r dev; pnpm --filter web dev; pnpm --filter "./apps/*" lint; npm run dev --prefix apps/site',
    'npm run <script>; npm run $TASK; npm run verify --if-present',
    '(cd apps/site && npm run dev) && npm run build',
    'cd ../elsewhere && npm run verify',
    'make; make all check migrate; make image-api; make worker; make -f other.mk deploy',
    'just; just --list; just t; just serve now; just infra::plan',
    './scripts/ok.sh; sh scripts/seed.sh; source ./scripts/seed.sh',
    '# npm run verify',
  ])('accepts %s', (command) => {
    expect(run(command)).toEqual([]);
  });

  it('only doubts a target when the makefile includes what cannot be read', () => {
    expect(staleIn({ Makefile: 'include $(SDK)/rules.mk\n', 'AGENTS.md': block('make deploy') })).toMatchObject([
      { severity: 'note' },
    ]);
  });

  it('accepts a root script in a nested file, and a command that the text warns against', () => {
    expect(
      shown(staleIn({ ...TREE, 'apps/site/AGENTS.md': 'Run `npm run build`. There is no `npm run verify`.' })),
    ).toEqual([]);
  });

  it('suggests the nearest name', () => {
    expect(staleIn({ ...TREE, 'AGENTS.md': 'Run `npm run test:units`.' })[0].remedy).toBe('Did you mean "test:unit"?');
  });

  it('follows a renamed script, even one that could have been a program', () => {
    const root = writeRepo({
      'AGENTS.md': 'Run `pnpm verify`.',
      'package.json': manifest('shop', { verify: 'tsc -b' }),
    });
    commit(root);
    writeFiles(root, { 'package.json': manifest('shop', { types: 'tsc -b' }) });
    commit(root);
    expect(staleAt(root)).toMatchObject([
      { severity: 'error', fix: { edits: [{ line: 1, column: 11, from: 'verify', to: 'types' }] } },
    ]);
  });
});
