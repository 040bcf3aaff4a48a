import type { Frame } from '../../protocol/driver.js';
import { fieldsOf, textsOf } from '../../protocol/json.js';
import type { TranscriptEvent, TranscriptReader } from '../../protocol/transcript.js';
import { valueAt } from '../../text/structured.js';
import { child } from '../../tree/paths.js';
import { findDefinitions } from '../model/definitions.js';
import { instructionsIn, SEPARATOR } from './driver.js';

/** Codex loads nothing on a touch, so its tool calls are not read. */
export const codexTranscripts: TranscriptReader = {
  id: 'codex',
  folder: { usual: '.codex', movedBy: 'CODEX_HOME' },
  find: (view, folder) =>
    ['sessions', 'archived_sessions'].flatMap((name) =>
      findDefinitions(view, child(folder, name), { names: /^rollout-.*\.jsonl(?:\.zst)?$/ }),
    ),
  lists: ['skill'],
  open({ view, folder }) {
    const personal = ['AGENTS.override.md', 'AGENTS.md'].map((name) => child(folder, name));
    /** The user's own file is named, so that a later edit of it is not taken for text of the project. */
    const framesOf = (body: string): Frame[] => {
      const at = body.indexOf(SEPARATOR);
      const path = personal.find((one) => view.isFile(one)) ?? personal[1];
      return at < 0
        ? [{ text: body }]
        : [{ path, text: body.slice(0, at) }, { text: body.slice(at + SEPARATOR.length) }];
    };
    const read = (type: unknown, payload: Record<string, unknown>): TranscriptEvent[] => {
      if (type === 'turn_context') return [{ kind: 'model', model: payload.model }];
      if (type === 'session_meta') {
        const isSubagent = valueAt(payload.source, 'subagent') !== undefined;
        return [
          { kind: 'start', cwd: payload.cwd, version: payload.cli_version, isSubagent },
          { kind: 'commit', commit: valueAt(payload.git, 'commit_hash') },
        ];
      }
      if (type !== 'response_item' || payload.type !== 'message') return [];
      return textsOf(payload.content).flatMap((text): TranscriptEvent[] => {
        if (payload.role === 'developer' && text.startsWith('<skills_instructions>'))
          return [{ kind: 'told', role: 'lists', parts: [{ role: 'system', text }] }];
        const body = payload.role === 'user' ? instructionsIn(text) : null;
        return body === null ? [] : [{ kind: 'told', role: 'launch', frames: framesOf(body) }];
      });
    };
    return ({ type, payload, timestamp: at }) => read(type, fieldsOf(payload)).map((event) => ({ at, ...event }));
  },
};
