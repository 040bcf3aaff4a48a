// What a page holds for its script to draw.
import type { Budget } from '../../briefing/types.js';
import type { Range } from '../../text/ranges.js';
import type { Tone } from './markup.js';

/** What one client does with one file. Launches that reach the same verdict share it. */
export interface MapCell {
  path: string;
  realPath: string;
  parent: string | null;
  isSent: boolean;
  label: string;
  tone: Tone;
  why: string;
  remedy: string;
  facts: string[];
  bytes: number;
  sentBytes: number;
  /** The bytes that a limit keeps back. */
  lostBytes: number;
  /** Ranges of indexes into the text. The last is the cut, if there is one. */
  unsent: Range[];
  cut: string | null;
  /** The sections past the cut, as a sentence. */
  lost: string;
  measured: boolean;
  disputed: boolean;
  isPrivate: boolean;
}

/** What one client does with a skill, a sub-agent, a setting or a program. */
export interface MapItem {
  title: string;
  path: string;
  label: string;
  tone: Tone;
  why: string;
  sentBytes: number;
  text: string | null;
}

export interface MapClient {
  id: string;
  title: string;
  version: string;
  note: string;
  isInline: boolean;
}

export interface MapImport {
  from: string;
  to: string;
  line: number;
  written: string;
  fault: string | null;
}

export interface MapFinding {
  path: string;
  line: number;
  tone: Tone;
  label: string;
  text: string;
  remedy: string;
  /** Empty where it concerns every client, or every directory. */
  clients: string[];
  directories: string[];
}

export interface MapData {
  cwd: string;
  target: string | null;
  texts: { path: string; text: string; whole: boolean }[];
  clients: MapClient[];
  /** The numbers are indexes into `clients`, `cells`, `items` and `imports`. */
  launches: {
    cwd: string;
    client: number;
    measured: boolean;
    sources: number[];
    context: number[];
    imports: number[];
    budget: Budget | null;
  }[];
  cells: MapCell[];
  items: MapItem[];
  imports: MapImport[];
  findings: MapFinding[];
  /** What each word in a cell means. */
  marks: Record<string, string>;
  /** The files that the change at hand touches. */
  changed: string[];
}
