import { fieldsOf, recordsOf, stringOr } from '../../protocol/json.js';
import type { TranscriptEvent, TranscriptReader } from '../../protocol/transcript.js';
import { stringAt, valueAt } from '../../text/structured.js';
import { child, toNativePath, toViewPath } from '../../tree/paths.js';
import { findDefinitions } from '../model/definitions.js';

export const copilotCliTranscripts: TranscriptReader = {
  id: 'copilot-cli',
  folder: { usual: '.copilot', movedBy: 'COPILOT_HOME' },
  find: (view, folder) =>
    findDefinitions(view, child(folder, 'session-state'), { names: /^events\.jsonl$/, depth: [1, 1] }),
  lists: ['skill'],
  open({ view }) {
    let [bases, version]: [string[], unknown] = [[], undefined];
    const read = (type: unknown, data: Record<string, unknown>): TranscriptEvent[] => {
      switch (type) {
        case 'session.start':
        case 'session.resume': {
          const { cwd, gitRoot, headCommit } = fieldsOf(data.context);
          bases = [gitRoot, cwd].flatMap((dir) => (typeof dir === 'string' ? toViewPath(dir) : []));
          version = data.copilotVersion ?? version;
          return [
            { kind: 'start', cwd, version },
            { kind: 'commit', commit: headCommit },
          ];
        }
        case 'system.message':
          return typeof data.content === 'string'
            ? [{ kind: 'told', role: 'launch', parts: [{ role: 'system', text: data.content }] }]
            : [];
        case 'system.notification': {
          // A path starts from the git root, but that of a rule in the launch directory starts from there.
          const name = stringAt(data.kind, 'type') === 'instruction_discovered' && stringAt(data.kind, 'sourcePath');
          const paths = name ? bases.map((base) => toViewPath(name, base)) : [];
          const path = paths.find((one) => view.isFile(one)) ?? paths[0];
          return path ? [{ kind: 'named', path: toNativePath(path) }] : [];
        }
        case 'assistant.message':
          return recordsOf(data.toolRequests).flatMap(readCall);
        case 'tool.execution_complete':
          return [{ kind: 'result', id: data.toolCallId, hasWorked: data.success === true }];
        default:
          return [];
      }
    };
    // A sub-agent's records stand among the others.
    return ({ type, data, timestamp: at, agentId }) =>
      agentId ? [] : read(type, fieldsOf(data)).map((event) => ({ at, ...event }));
  },
};

function readCall({ toolCallId: id, name, arguments: input }: Record<string, unknown>): TranscriptEvent[] {
  if (name === 'apply_patch') {
    const patch = stringOr(input, stringAt(input, 'input') ?? '');
    const paths = [...patch.matchAll(/^\*\*\* (?:Add|Update) File: (.+)$/gm)].map(([, path]) => path);
    return [{ kind: 'call', id, trigger: 'write', paths }];
  }
  const trigger = name === 'view' ? 'read' : name === 'create' || name === 'edit' ? 'write' : null;
  return trigger ? [{ kind: 'call', id, trigger, paths: [valueAt(input, 'path')] }] : [];
}
