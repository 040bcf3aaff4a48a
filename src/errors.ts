/** A failure that the user can act on. The CLI prints its message as one line and exits 2. */
export class BriefedError extends Error {
  override readonly name = 'BriefedError';

  /** @param code A stable kebab-case id for programs, such as `unknown-client`. */
  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Options that cannot go together, or a value that an option does not take. */
export function misuse(message: string): BriefedError {
  return new BriefedError('bad-usage', message);
}

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What a call gives, or else the `BriefedError` that it throws. Any other error is a fault in briefed, and goes on. */
export function orRefusal<Result>(call: () => Result): Result | BriefedError {
  try {
    return call();
  } catch (error) {
    if (error instanceof BriefedError) return error;
    throw error;
  }
}
