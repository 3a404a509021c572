/** Something the operator can mend. The command line prints its message alone, so the message says how. */
export class SetupError extends Error {
  override readonly name = "SetupError";
}

/** A passing failure. The queue runs the job again, no sooner than `retryAfterMs` when that is given. */
export class RetryLater extends Error {
  override readonly name = "RetryLater";
  readonly retryAfterMs: number | undefined;

  constructor(message: string, options: { retryAfterMs?: number; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.retryAfterMs = options.retryAfterMs;
  }
}

/** The `code` of the error or of its nearest cause that has one, such as ENOENT. */
export function errorCode(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return "code" in error && typeof error.code === "string" ? error.code : errorCode(error.cause);
}

/** As the system says it, for a full disk and a used-up quota, and as Postgres does. */
export function isDiskFull(error: unknown): boolean {
  return ["ENOSPC", "EDQUOT", "53100"].includes(errorCode(error) ?? "");
}

/** Nothing has gone wrong: it is only not this job's turn. When `crowded`, many may be waiting for that one turn. */
export class NotYet extends RetryLater {
  readonly crowded: boolean;

  constructor(retryAfterMs: number, { crowded = false } = {}) {
    super("It is not this job's turn yet.", { retryAfterMs: Math.ceil(retryAfterMs) });
    this.crowded = crowded;
  }
}
