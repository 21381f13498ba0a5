import { messageOf, SkillrailError, type ErrorCode } from '../core/errors.js';

/** An error in a form that can cross between processes. Only a `SkillrailError` has a `code`. */
interface Failure {
  message: string;
  code?: ErrorCode;
  fix?: string;
  uncertain?: boolean;
  retryAfterMs?: number;
  summary?: string;
  lasting?: boolean;
}

export type Response<Reply> = { reply: Reply } | { failure: Failure };

/** The data that a child passes to its watchdog thread. */
export interface WatchdogData {
  parent: number;
  /** One shared number: the child's current limit on resident bytes, or 0 for no limit. */
  memoryLimit: BigInt64Array;
}

/** The signal with which a child kills itself when it exceeds its memory limit. */
export const OVER_MEMORY = 'SIGUSR2';

export function toFailure(error: unknown): Failure {
  if (!(error instanceof SkillrailError)) return { message: messageOf(error) };
  const { message, code, fix, uncertain, retryAfterMs, summary, lasting } = error;
  return { message, code, fix, uncertain, retryAfterMs, summary, lasting };
}

export function fromFailure({ message, code, ...details }: Failure): Error {
  return code ? new SkillrailError(code, message, details) : new Error(message);
}
