import type { ErrorCode } from '../core/errors.js';
import type { RunStatus } from '../core/run.js';

export const exitCode = {
  done: 0,
  failed: 1,
  badInput: 2,
  refused: 3,
  waiting: 4,
  limitExceeded: 5,
};

export function exitCodeFor(outcome: RunStatus | ErrorCode): number {
  switch (outcome) {
    case 'completed':
      return exitCode.done;
    case 'invalid_input':
    case 'not_found':
    case 'not_configured':
      return exitCode.badInput;
    case 'denied':
    case 'rejected':
    case 'expired':
    case 'conflict':
      return exitCode.refused;
    case 'queued':
    case 'running':
    case 'waiting':
    case 'waiting_approval':
    case 'needs_attention':
      return exitCode.waiting;
    case 'limit_exceeded':
      return exitCode.limitExceeded;
    default:
      return exitCode.failed;
  }
}
