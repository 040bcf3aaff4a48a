import { listAt, recordsOf, stringOr, textsOf } from '../../protocol/json.js';
import type { TranscriptEvent, TranscriptReader } from '../../protocol/transcript.js';
import { stringAt, valueAt } from '../../text/structured.js';
import { child, resolve } from '../../tree/paths.js';
import { findDefinitions } from '../model/definitions.js';
import { readText } from '../model/parts.js';
import { LAZY_MARKER } from './driver.js';

const TRIGGERS: Record<string, 'read' | 'write'> = { read_file: 'read', write_file: 'write', replace: 'write' };

/** A transcript holds neither the version nor the commit, nor the system text with the skills and the user's own file. */
export const geminiCliTranscripts: TranscriptReader = {
  id: 'gemini-cli',
  folder: { usual: '.gemini', movedBy: 'GEMINI_CLI_HOME', within: '.gemini' },
  find: (view, folder) =>
    view
      .list(child(folder, 'tmp'))
      .flatMap(({ name }) =>
        findDefinitions(view, child(folder, `tmp/${name}/chats`), { names: /^session-.*\.jsonl$/, depth: [0, 0] }),
      ),
  lists: [],
  open({ view, path }) {
    const cwd = readText(view, resolve(path, '../../.project_root')).trim();
    return (record) => {
      if (record.startTime)
        return [{ at: record.startTime, kind: 'start', cwd, isSubagent: record.kind === 'subagent' }];
      // A message is written again whenever it changes, and `$set` may write them all anew.
      return [record, ...recordsOf(valueAt(record, '$set', 'messages'))].flatMap(readMessage);
    };
  },
};

function readMessage({ type, content, model, toolCalls, timestamp: at }: Record<string, unknown>): TranscriptEvent[] {
  const opening = textsOf(content).find((text) => type === 'user' && text.startsWith('<session_context>'));
  if (opening) return [{ at, kind: 'told', role: 'launch', parts: [{ role: 'user', text: opening }] }];
  const calls = recordsOf(toolCalls).flatMap((call): TranscriptEvent[] => {
    if (call.status !== 'success') return [];
    const [{ id }, trigger] = [call, TRIGGERS[stringOr(call.name, '')]];
    const added = listAt(call, 'result').flatMap((part) => {
      const output = stringAt(part, 'functionResponse', 'response', 'output') ?? '';
      return output.includes(LAZY_MARKER) ? output.slice(output.indexOf(LAZY_MARKER)) : [];
    });
    return [
      ...(trigger ? [{ at, kind: 'call', id, trigger, paths: [valueAt(call.args, 'file_path')] } as const] : []),
      { at: call.timestamp, kind: 'result', id, hasWorked: true },
      ...added.map(
        (text): TranscriptEvent => ({
          at: call.timestamp,
          kind: 'told',
          role: 'later',
          parts: [{ role: 'tool', text }],
        }),
      ),
    ];
  });
  return [{ at, kind: 'model', model }, ...calls];
}
