import { messageOf, SkillrailError, type ErrorCode } from '../core/errors.js';

/** An error in a form that survives the trip between processes. No `code`: it was not understood. */
interface Failure {
  message: string;
  code?: ErrorCode;
  fix?: string;
  uncertain?: boolean;
  retryAfterMs?: number;
  summary?: string;
  lasting?: boolean;
}

/** What a child sends back for each request. */
export type Response<Reply> = { reply: Reply } | { failure: Failure };

/** What a child tells its watchdog. */
export interface Watch {
  parent: number;
  /** One shared number: the resident bytes that the child may have now, or 0 for any. */
  ceiling: BigInt64Array;
}

/** The signal by which a child ends itself when it passes its ceiling. */
export const OVER_MEMORY = 'SIGUSR2';

export function toFailure(error: unknown): Failure {
  if (!(error instanceof SkillrailError)) return { message: messageOf(error) };
  const { message, code, fix, uncertain, retryAfterMs, summary, lasting } = error;
  return { message, code, fix, uncertain, retryAfterMs, summary, lasting };
}

export function fromFailure({ message, code, ...details }: Failure): Error {
  return code ? new SkillrailError(code, message, details) : new Error(message);
}
