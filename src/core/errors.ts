/** Codes that end a run: `retry` and `on_error` never catch them. */
const finalCodes = [
  'denied',
  'rejected',
  'expired',
  'cancelled',
  'limit_exceeded',
  'no_approver',
  'unverified',
] as const;

export type ErrorCode =
  | 'invalid_input'
  | 'not_found'
  | 'not_configured'
  | 'conflict'
  | 'unavailable'
  | 'timeout'
  | 'failed'
  | (typeof finalCodes)[number];

export function alwaysEndsRun<E extends { code: ErrorCode }>(
  error: E,
): error is E & { code: (typeof finalCodes)[number] } {
  return finalCodes.some((code) => code === error.code);
}

/** An error as it is stored and shown. */
export interface RunError {
  code: ErrorCode;
  /** The cause, as a sentence. */
  message: string;
  /** What the reader can do about it, as a sentence. */
  fix?: string;
  /** The cause in a few words that quote no data, for labels and logs: "the model answered 529". */
  summary?: string;
  step?: string;
}

interface ErrorDetails {
  fix?: string;
  cause?: unknown;
  /**
   * The request may have taken effect, so a write goes to `recover` and reserved cost stays spent.
   */
  uncertain?: boolean;
  retryAfterMs?: number;
  summary?: string;
  /** Waiting will not end this outage, so only a step's own `retry` tries again. */
  lasting?: boolean;
  /** How many of the call's requests succeeded, so that a retry can skip them. */
  progress?: number;
}

/** An expected failure. Any other error that a tool throws has an uncertain outcome. */
export class SkillrailError extends Error {
  readonly code: ErrorCode;
  readonly fix: string | undefined;
  readonly uncertain: boolean;
  readonly retryAfterMs: number | undefined;
  readonly summary: string | undefined;
  readonly lasting: boolean;
  readonly progress: number | undefined;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message, { cause: details.cause });
    this.name = 'SkillrailError';
    this.code = code;
    this.fix = details.fix;
    this.uncertain = details.uncertain ?? code === 'timeout';
    this.retryAfterMs = details.retryAfterMs;
    this.summary = details.summary;
    this.lasting = details.lasting ?? false;
    this.progress = details.progress;
  }

  get isTransient(): boolean {
    return this.code === 'unavailable' && !this.lasting;
  }

  /** The same failure, with one more sentence about its cause. */
  with(sentence: string): SkillrailError {
    return new SkillrailError(this.code, `${this.message} ${sentence}`, this);
  }
}

/** The store is down. Not a `SkillrailError`, so that no step fails and the run resumes later. */
export class StateUnavailable extends Error {
  readonly fix: string;

  constructor(message: string, { fix, cause }: { fix: string; cause: unknown }) {
    super(message, { cause });
    this.name = 'StateUnavailable';
    this.fix = fix;
  }
}

/** Turns `StateUnavailable` into a `SkillrailError`, for showing outside a run. */
export function toDisplayError(error: unknown): unknown {
  if (!(error instanceof StateUnavailable)) return error;
  return new SkillrailError('unavailable', error.message, { fix: error.fix, cause: error });
}

export function invalidInput(message: string, fix: string): SkillrailError {
  return new SkillrailError('invalid_input', message, { fix });
}

export function messageOf(error: unknown): string {
  const hasMessage = typeof error === 'object' && error !== null && 'message' in error;
  return String(hasMessage ? error.message : error);
}

/** The innermost cause. `fetch` wraps every failure in "fetch failed", and some twice. */
export function rootCause(error: unknown): unknown {
  const { cause } = error as { cause?: unknown };
  return cause ? rootCause(cause) : error;
}

/** Whether a network error's code says that the server's certificate is not trusted. */
export function isBadCertificate(code: string): boolean {
  return /CERT|^UNABLE_TO_VERIFY_LEAF_SIGNATURE$/.test(code);
}

export function toRunError(error: unknown): RunError {
  if (!(error instanceof SkillrailError)) return { code: 'failed', message: messageOf(error) };
  const { code, message, fix, summary } = error;
  return { code, message, ...(fix && { fix }), ...(summary && { summary }) };
}

/** The cause and the fix on one line. */
export function explain(error: { message: string; fix?: string | undefined }): string {
  return error.fix ? `${error.message} ${error.fix}` : error.message;
}

/**
 * For `catch`: returns a `SkillrailError`, and rethrows anything else, such as a bug or an outage.
 */
export function expectedError(error: unknown): SkillrailError {
  if (error instanceof SkillrailError) return error;
  throw error;
}

/** For `catch`: ignores `not_found`, and rethrows anything else. */
export function unlessNotFound(error: unknown): undefined {
  if (error instanceof SkillrailError && error.code === 'not_found') return undefined;
  throw error;
}
