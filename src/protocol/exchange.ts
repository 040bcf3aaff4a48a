/** The wire formats that the recorder speaks. */
export const PROTOCOLS = ['openai-responses', 'openai-chat', 'anthropic-messages', 'gemini'] as const;
export type Protocol = (typeof PROTOCOLS)[number];

/** One piece of text that the language model is shown. `tool` is a tool's result. */
export interface RequestPart {
  role: 'system' | 'user' | 'assistant' | 'tool';
  text: string;
}

export interface ToolResult {
  text: string;
  /** Whether the wire format marks it as failed. Not every format can. */
  failed: boolean;
}

/** A request to a language model, whatever its wire format. */
export interface ModelRequest {
  protocol: Protocol;
  model: string | null;
  stream: boolean;
  /** The names of the tools on offer. */
  tools: string[];
  /** In prompt order. Tool declarations and the language model's own calls are left out. */
  parts: RequestPart[];
  results: ToolResult[];
  /** The parsed JSON, for what the fields above leave out. */
  body: unknown;
}

export interface ToolCall {
  name: string;
  /** An object of arguments, or free text for a custom tool. */
  input: Record<string, unknown> | string;
}

/** What the scripted language model answers. `inputTokens` is how full it says that its context is. */
export type Reply = ({ text: string } | { call: ToolCall }) & { inputTokens?: number };

export interface EncodedReply {
  contentType: string;
  body: string;
}

/** One wire format. */
export interface Wire {
  protocol: Protocol;
  /** Whether a URL's path is this format's endpoint for generating. */
  serves(path: string): boolean;
  parse(body: unknown, path: string): ModelRequest;
  /** `serial` makes the ids in the reply unique within a run. */
  encode(reply: Reply, request: ModelRequest, serial: number): EncodedReply;
}
