import { formatNumber } from '../../text/words.js';
import type { LiveModels } from '../request.js';

/** What all the trials of one invocation have spent. */
export class Ceiling {
  #requests = 0;
  #tokens = 0;
  /** Why no further trial should start: a ceiling was reached, or the endpoint refuses every request. */
  stopped: string | null = null;

  constructor(readonly limits: Pick<LiveModels, 'maxRequests' | 'maxTokens'>) {}

  /** Books a request before it is sent, so that trials that run at once cannot pass the ceiling together. */
  book(tokens: number): string | null {
    const { maxRequests, maxTokens } = this.limits;
    let refusal: string | null = null;
    if (this.#requests >= maxRequests)
      refusal = `the ceiling of ${formatNumber(maxRequests)} requests was reached (--max-requests)`;
    else if (this.#tokens + tokens > maxTokens)
      refusal = `the ceiling of ${formatNumber(maxTokens)} tokens was reached (--max-tokens)`;
    this.stopped ??= refusal;
    if (refusal) return refusal;
    this.#requests++;
    this.#tokens += tokens;
    return null;
  }

  correct(tokens: number): void {
    this.#tokens += tokens;
  }
}
