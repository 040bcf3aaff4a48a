import type { Interview, LaunchSetup, LoaderReport, RunArtifacts } from '../../protocol/driver.js';
import { jsonOf } from '../../protocol/json.js';
import { isGitRoot } from '../../protocol/sections.js';
import { stringsOf, valueAt } from '../../text/structured.js';
import { ancestors, child, resolve } from '../../tree/paths.js';

export const INSTRUCTION_LIST = 'instruction-list.json';
const KEPT_EVENTS = /^\{"type":"(?:session\.start|system\.message|system\.notification)"/;

/** Neither account is complete: the list leaves out imports and what loads later, and the events name only the latter. */
export function copilotReports(artifacts: RunArtifacts, { home, out, cwd, env }: LaunchSetup): LoaderReport[] {
  const sessions = child(env.COPILOT_HOME ? resolve(cwd, env.COPILOT_HOME) : child(home, '.copilot'), 'session-state');
  const log = artifacts.list(sessions).find((path) => path.endsWith('/events.jsonl'));
  const lines = ((log && artifacts.read(log)) || '').split('\n').filter((line) => KEPT_EVENTS.test(line));
  const events = lines.map((line) => valueAt(jsonOf(line), 'data'));
  const first = (...keys: string[]) => events.flatMap((event) => stringsOf(valueAt(event, ...keys)))[0];
  const root = first('context', 'gitRoot') ?? cwd;

  const list = artifacts.read(child(out, INSTRUCTION_LIST));
  const entries = jsonOf(list);
  const listed = (Array.isArray(entries) ? entries : []).flatMap((entry) => {
    // Links to one file are given as `AGENTS.md + CLAUDE.md`, and the table of extra AGENTS.md files as one entry.
    const name = stringsOf(valueAt(entry, 'sourcePath'))[0]?.split(' + ')[0];
    const [type = null] = stringsOf(valueAt(entry, 'type'));
    if (name === undefined || type === 'nested-agents') return [];
    const base = type === 'vscode' && valueAt(entry, 'location') === 'working-directory' ? cwd : root;
    return [{ name, path: resolve(base, name), reason: type }];
  });
  const discovered = events.flatMap((event) => {
    const [name] = stringsOf(valueAt(event, 'kind', 'sourcePath'));
    if (name === undefined || valueAt(event, 'kind', 'type') !== 'instruction_discovered') return [];
    // A rule of the root and one of the launch directory can bear one name. Then the event does not say which.
    const [path = resolve(root, name), other] = listed.filter((one) => one.name === name).map((one) => one.path);
    return other === undefined ? [{ path, reason: 'instruction_discovered' }] : [];
  });

  const system = events.find((event) => valueAt(event, 'role') === 'system');
  const reports: LoaderReport[] = [
    { name: INSTRUCTION_LIST, raw: list ?? '', files: listed.map(({ path, reason }) => ({ path, reason })) },
    { name: 'events.jsonl', raw: lines.join('\n'), files: discovered, text: stringsOf(valueAt(system, 'content'))[0] },
  ];
  return reports.filter(({ raw }) => raw !== '');
}

/** `/instructions` needs a terminal, and `/env` lists the same files. The list does not grow when a file is read. */
export const copilotInterview: Interview = {
  since: '1.0.78',
  args: () => ['--acp', '--no-auto-update', '--allow-all-tools', '--allow-all-paths'],
  questions: {
    '/env'(answer, { cwd, isFile }) {
      const [, section = ''] = /^\*\*Custom Instructions\*\*\n([\s\S]*?)^\*\*/m.exec(answer) ?? [];
      const root = ancestors(cwd).find((dir) => isGitRoot(dir, isFile)) ?? cwd;
      const names = [...section.matchAll(/^- `(.+?)(?: \+ .*)?`$/gm)].map(([, name = '']) => name);
      // A name is relative to the root or to the launch directory. Where both have it, the list does not say which.
      const files = names.flatMap((name) => {
        const [path, other] = [...new Set([root, cwd])].map((dir) => resolve(dir, name)).filter(isFile);
        return path !== undefined && other === undefined ? { path, reason: null } : [];
      });
      return { files };
    },
  },
};
