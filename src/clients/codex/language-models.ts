// What Codex's catalogue says of each language model, as far as it changes what is sent.

import { scalarText } from '../model/definitions.js';
import type { LoadContext } from '../model/loader.js';
import { lastValue } from '../model/parts.js';
import type { CodexSettings } from './settings.js';

export interface LanguageModel {
  name: string;
  /** The context window, in tokens. */
  window: number;
  /** The generation of the tools for sub-agents that it always gets. Without one, the features decide. */
  agentTools?: 1 | 2;
  /** Whether it has to search for the tools of the first generation. */
  searchesTools: boolean;
}

type Catalogue = Record<string, Partial<Pick<LanguageModel, 'window' | 'agentTools'>>>;

const USUAL_WINDOW = 272_000;
const SHARED: Catalogue = {
  'gpt-5.6-sol': { agentTools: 2 },
  'gpt-5.6-terra': { agentTools: 2 },
  'gpt-5.6-luna': { agentTools: 1 },
  'gpt-5.5': {},
};
const OLDER: Catalogue = { ...SHARED, 'gpt-5.4': {}, 'gpt-5.2': {} };
const NEWER: Catalogue = {
  ...SHARED,
  'gpt-6.3-astra': { agentTools: 2 },
  'gpt-6.2-sol': { agentTools: 2, window: 500_000 },
  'gpt-6.2-astra': { agentTools: 2 },
  'gpt-6.1-sol': { agentTools: 2, window: 500_000 },
  'gpt-6.1-terra': { agentTools: 2, window: 500_000 },
  'gpt-6-astra': { agentTools: 2 },
  'gpt-6-sol': { agentTools: 2 },
  'gpt-6-luna': { agentTools: 2 },
  'gpt-daybreak-blue-latest': { agentTools: 2 },
  'gpt-daybreak-red-latest': { agentTools: 2, window: 372_000 },
};

/** A name is matched by its start, and may have one prefix such as `openai/`. */
export function languageModelOf({ model, seenIn }: LoadContext, { layers }: CodexSettings): LanguageModel {
  const [catalogue, usual] = seenIn('0.177.3') ? [NEWER, 'gpt-6.3-astra'] : [OLDER, 'gpt-5.6-sol'];
  const name = model ?? scalarText(lastValue(layers, 'model').value) ?? usual;
  const bare = name.replace(/^[\w-]+\/(?!.*\/)/, '');
  const [, known] = Object.entries(catalogue).find(([start]) => bare.startsWith(start)) ?? [];
  return { name, window: USUAL_WINDOW, searchesTools: known !== undefined, ...known };
}
