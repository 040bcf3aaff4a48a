import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { parseClients } from '../src/clients/select.js';
import { listDeclarations } from '../src/protocol/additions.js';
import { type Case, describeOutcome, isAgreement, keepCase, runCase } from './differential/case.js';

const USAGE = `Runs layouts through the loader model and the real client, and prints both answers.

  npm run measure -- <cases.mjs|cases.jsonl> --client <id[@version],...> [--only <name part>] [--keep] [--dump <dir>]

A module exports a list of cases by default. A case is
  { name, tree, git?, worktrees?, home?, env?, cwd?, target?, trigger?, trusted?, state?, declared? }

  --keep     add each layout that ran, with what was sent, to test/data/measured
  --dump     write the text of each request, and the client's output, to a folder
  --timeout  the seconds that one run may take`;

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { client: text, only: text, dump: text, timeout: text, keep: { type: 'boolean' } },
});
const [file] = positionals;
if (!file || !values.client) {
  console.error(USAGE);
  process.exit(2);
}

const cases: Case[] = file.endsWith('.jsonl')
  ? readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => {
        const {
          observed: _observed,
          context: _context,
          unknown: _unknown,
          markers: _markers,
          version: _version,
          ...layout
        } = JSON.parse(line);
        return layout;
      })
  : (await import(pathToFileURL(resolve(file)).href)).default;

for (const layout of cases.filter(({ name }) => name.includes(values.only ?? ''))) {
  for (const choice of parseClients(values.client)) {
    const outcome = await runCase(layout, choice, values.timeout ? Number(values.timeout) : undefined);
    console.log(describeOutcome(layout, outcome));
    if (!isAgreement(outcome)) process.exitCode = 1;
    if (values.keep && outcome.verdict !== 'run-fault') keepCase(layout, outcome);
    if (!values.dump) continue;
    const { exchanges, process: ended, reports } = outcome.observation.run;
    const requests = exchanges.map(({ kind, url, request }) =>
      [
        `======== ${kind} ${url} tools: ${request?.tools.join(' ')}`,
        ...(request?.parts ?? []).map((part) => `-------- ${part.role}\n${part.text}`),
        ...(request ? listDeclarations(request) : []).map(({ name, text }) => `-------- declares ${name}\n${text}`),
      ].join('\n'),
    );
    const rest = [
      `======== stdout\n${ended.stdout}`,
      `======== stderr\n${ended.stderr}`,
      ...reports.map(({ name, raw }) => `======== ${name}\n${raw}`),
    ];
    mkdirSync(values.dump, { recursive: true });
    writeFileSync(
      join(values.dump, `${layout.name}.${choice.loader.id}@${choice.version}.txt`),
      [...requests, ...rest].join('\n'),
    );
  }
}
