import type { ContextState } from '../briefing/types.js';
import type { ClientChoice } from '../clients/model/loader.js';
import type { RunOptions } from '../lab/options.js';
import type { BuiltInCanary, TeamCanary } from '../manifest/contract-types.js';
import type { EndpointSettings, EnforcementSection } from '../manifest/types.js';
import type { Protocol } from '../protocol/exchange.js';
import type { Workspace } from '../tree/workspace.js';
import type { Declarations } from './declared-cases.js';
import type { Fixture } from './fixture/fixture.js';
import type { Shard } from './records.js';

/** A live language model, to which the recorder forwards. Its key and headers stay in this process. */
export interface LiveModel {
  /** The endpoint's base, such as `https://api.openai.com/v1`. */
  url: string;
  model: string;
  /** The wire format that a client is told to speak. Null for an adapter. */
  protocol: Protocol | null;
  /** Null for an endpoint that needs none. */
  key: string | null;
  headers: Record<string, string>;
  /** The key, and the values that variables gave to the headers. */
  secrets: string[];
  price: NonNullable<EndpointSettings['price']> | null;
}

/** The live language models of a run. A client with none gets the scripted language model. */
export interface LiveModels {
  /** By client. */
  clients: Record<string, LiveModel>;
  adapters: LiveModel | null;
  /** For one invocation, over all of its trials. */
  maxRequests: number;
  maxTokens: number;
}

/** A disposable repository on GitHub, for Copilot's cloud agent. */
export interface CloudTarget {
  /** `owner/name`. */
  repository: string;
  token: string;
  apiUrl: string;
  model: string | null;
  pollMs: number;
  timeoutMs: number;
}

/** A launch in the team's own repository. Paths are relative to the root. */
export interface RepositoryCase {
  id: string;
  cwd: string;
  target_path: string | null;
  state?: ContextState;
}

/** All that decides a run. */
export interface RunRequest extends Omit<RunOptions, 'timeout'> {
  /** The folder to write to, or to resume in. */
  out: string;
  clients: readonly ClientChoice[];
  /** Outside programs that speak `adapter run`. */
  adapters?: readonly string[];
  /** The variables to pass on to adapters, with their values. */
  adapterEnv?: Readonly<Record<string, string>>;
  /** Globs. Only the cases and probes whose ids match one of them run. */
  cases?: readonly string[];
  /** How often each case runs. */
  trials: number;
  fixture?: Fixture;
  /** By default, every built-in canary. */
  canaries?: readonly (BuiltInCanary | TeamCanary)[];
  /** The team's own repository. Each class is one case on each client, and team canaries run here. */
  repository?: {
    workspace: Workspace;
    commit: string | null;
    classes?: readonly RepositoryCase[];
    declarations?: Declarations;
    /** The checkout in which the commands of outside controls run. By default, the workspace's root. */
    checkout?: string;
  };
  /** By default `once`: the negative controls run on one client that can show them all. */
  controls?: 'once' | 'each' | 'none';
  /** The manifest's `enforcement` key. Left out, the built-in probes run. With false, none do. */
  enforcement?: EnforcementSection | false;
  live?: LiveModels | null;
  cloud?: CloudTarget | null;
  shard?: Shard | null;
  /** True when the caller has just checked the clients' digests, which takes a second for a large one. */
  areClientsVerified?: boolean;
  /** What is done with the cache of scripted trials: `reuse` reads and fills it, and `refresh` only fills it. By default, nothing. */
  cache?: 'reuse' | 'refresh';
  /** Copied into every result, to tie it to a release candidate. */
  binding?: Readonly<Record<string, string>>;
  timeoutSeconds?: number;
}
