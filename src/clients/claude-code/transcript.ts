import type { Frame } from '../../protocol/driver.js';
import { listAt, recordsOf, stringOr } from '../../protocol/json.js';
import type { TranscriptEvent, TranscriptReader } from '../../protocol/transcript.js';
import { stringAt, stringsOf, valueAt } from '../../text/structured.js';
import { child } from '../../tree/paths.js';
import { findDefinitions } from '../model/definitions.js';
import { AGENTS, SKILLS } from './additions.js';
import { withoutCutNotice } from './frames.js';

const TRIGGERS: Record<string, 'read' | 'write'> = {
  Read: 'read',
  Write: 'write',
  Edit: 'write',
  MultiEdit: 'write',
  NotebookEdit: 'write',
};

export const claudeCodeTranscripts: TranscriptReader = {
  id: 'claude-code',
  folder: { usual: '.claude', movedBy: 'CLAUDE_CONFIG_DIR' },
  find: (view, folder) => findDefinitions(view, child(folder, 'projects'), { names: /\.jsonl$/, depth: [1, 1] }),
  lists: ['skill', 'agent'],
  isAside: ({ message, isSidechain }) => message === undefined || isSidechain === true,
  open() {
    let [launchedIn, running]: unknown[] = [];
    return (record) => {
      const { cwd, version, timestamp: at, isSidechain, attachment, message } = record;
      if (cwd === undefined || isSidechain === true) return [];
      // Every record has both. The directory follows the shell, so only the first one is that of the launch.
      launchedIn ??= cwd;
      const start: TranscriptEvent[] = version === running ? [] : [{ kind: 'start', cwd: launchedIn, version }];
      running = version;
      return [...start, ...readAttachment(attachment), ...readMessage(message)].map((event) => ({ at, ...event }));
    };
  },
};

function readAttachment(attachment: unknown): TranscriptEvent[] {
  const lists = (text: string): TranscriptEvent[] =>
    valueAt(attachment, 'isInitial') === false
      ? []
      : [{ kind: 'told', role: 'lists', parts: [{ role: 'user', text }] }];
  switch (stringAt(attachment, 'type')) {
    case 'instructions':
      return [{ kind: 'told', role: 'launch', frames: listAt(attachment, 'files').flatMap(frameOf) }];
    case 'nested_memory':
      return [{ kind: 'told', role: 'later', frames: frameOf(valueAt(attachment, 'content')) }];
    // A nested AGENTS.md comes through a hook of the client's own.
    case 'hook_additional_context': {
      const texts = stringsOf(valueAt(attachment, 'content')).filter((text) => text.includes('Contents of '));
      return texts.map((text) => ({ kind: 'told', role: 'later', parts: [{ role: 'tool', text }] }));
    }
    case 'skill_listing':
      return lists(SKILLS.heading + stringAt(attachment, 'content'));
    case 'agent_listing_delta':
      return lists(AGENTS.heading + stringsOf(valueAt(attachment, 'addedLines')).join('\n'));
    case 'session_context':
      return [
        {
          kind: 'commit',
          commit: /\nRecent commits:\n(\w+) /.exec(stringAt(attachment, 'context', 'gitStatus') ?? '')?.[1],
        },
      ];
    default:
      return [];
  }
}

function frameOf(file: unknown): Frame[] {
  const [path, text] = [stringAt(file, 'path'), stringAt(file, 'content')];
  return path === null || text === null ? [] : [{ path, text: withoutCutNotice(text) }];
}

function readMessage(message: unknown): TranscriptEvent[] {
  const blocks = recordsOf(valueAt(message, 'content')).flatMap((block): TranscriptEvent[] => {
    if (block.type === 'tool_result')
      return [{ kind: 'result', id: block.tool_use_id, hasWorked: block.is_error !== true }];
    const trigger = block.type === 'tool_use' && TRIGGERS[stringOr(block.name, '')];
    const path = valueAt(block.input, 'file_path') ?? valueAt(block.input, 'notebook_path');
    return trigger ? [{ kind: 'call', id: block.id, trigger, paths: [path] }] : [];
  });
  return [{ kind: 'model', model: valueAt(message, 'model') }, ...blocks];
}
