// Codex's own accounts of a run: the events of `exec --json`, and the rollout that it keeps of the conversation.
import { fileURLToPath } from 'node:url';
import type { CallAccount, LaunchSetup, LoaderReport, RunArtifacts } from '../../protocol/driver.js';
import { jsonOf, numberAt } from '../../protocol/json.js';
import { stringAt, valueAt } from '../../text/structured.js';

export function codexReports(artifacts: RunArtifacts, setup: LaunchSetup): LoaderReport[] {
  const raw = readRollout(artifacts, setup);
  if (raw === null) return [];
  const texts = payloadsWith('"agents_md"', raw).map((payload) => valueAt(payload, 'state', 'agents_md', 'text'));
  return [{ name: 'rollout.jsonl', raw, text: texts.find((text) => typeof text === 'string') }];
}

/** The events give the commands, and only the rollout gives their directories. Both list them as they end. */
export function codexCalls(artifacts: RunArtifacts, setup: LaunchSetup): CallAccount {
  const events = artifacts.stdout
    .split('\n')
    .map(jsonOf)
    .filter((event) => stringAt(event, 'item', 'type') === 'command_execution');
  const idOf = (event: unknown) => stringAt(event, 'item', 'id');
  const ended = events.filter((event) => stringAt(event, 'type') === 'item.completed');
  const places = payloadsWith('"CommandExecution"', readRollout(artifacts, setup) ?? '')
    .filter((payload) => stringAt(payload, 'type') === 'item_completed')
    .map((payload) => stringAt(payload, 'item', 'cwd'));
  const directories = new Map(places.length === ended.length ? ended.map((one, at) => [idOf(one), places[at]]) : []);
  // A command is reported when it starts, and again under the same id when it ends.
  const latest = new Map(events.map((event) => [idOf(event), valueAt(event, 'item')]));
  const commands = [...latest].map(([id, item]) => {
    const place = directories.get(id) ?? null;
    return {
      tool: 'exec_command',
      command: stringAt(item, 'command') ?? '',
      cwd: place?.startsWith('file:///') ? fileURLToPath(place) : place,
      exitCode: numberAt(item, 'exit_code'),
    };
  });
  return { commands };
}

/** The first is the main conversation's. */
function readRollout(artifacts: RunArtifacts, { home }: LaunchSetup): string | null {
  const path = artifacts.list(`${home}/.codex/sessions`).find((one) => /rollout-.*\.jsonl$/.test(one));
  return path === undefined ? null : (artifacts.read(path) ?? '');
}

function payloadsWith(word: string, rollout: string): unknown[] {
  return rollout.split('\n').flatMap((line) => (line.includes(word) ? [valueAt(jsonOf(line), 'payload')] : []));
}
