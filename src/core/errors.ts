/** Codes that end a run: `retry` and `on_error` pass them by. */
const verdicts = [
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
  | (typeof verdicts)[number];

export function isVerdict<E extends { code: ErrorCode }>(
  error: E,
): error is E & { code: (typeof verdicts)[number] } {
  return verdicts.some((verdict) => verdict === error.code);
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
  /** The request may have taken effect: a write goes to `recover`, a reservation stays spent. */
  uncertain?: boolean;
  retryAfterMs?: number;
  summary?: string;
  /** Waiting will not end this outage, so only a step's own `retry` tries again. */
  lasting?: boolean;
  /** How many requests of the call were answered, and need not be sent again. */
  progress?: number;
}

/** A failure that is understood. Anything else that a tool throws has an uncertain outcome. */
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

  get isPassing(): boolean {
    return this.code === 'unavailable' && !this.lasting;
  }

  /** The same failure, with one more sentence about its cause. */
  with(sentence: string): SkillrailError {
    return new SkillrailError(this.code, `${this.message} ${sentence}`, this);
  }
}

/** The store is down. No step's failure, so it is not `understood`: the run is taken up again later. */
export class StateUnavailable extends Error {
  readonly fix: string;

  constructor(message: string, { fix, cause }: { fix: string; cause: unknown }) {
    super(message, { cause });
    this.name = 'StateUnavailable';
    this.fix = fix;
  }
}

/** Where an error is shown and no run is at stake, a store that is down is explained like any other. */
export function forPeople(error: unknown): unknown {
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

/** Fetch wraps every failure in "fetch failed", and some twice. */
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

/** For a `catch` that handles understood failures, and lets a bug or a broken store through. */
export function understood(error: unknown): SkillrailError {
  if (error instanceof SkillrailError) return error;
  throw error;
}

/** For a `catch` to which something that is gone is no failure. */
export function unlessNotFound(error: unknown): undefined {
  if (error instanceof SkillrailError && error.code === 'not_found') return undefined;
  throw error;
}
