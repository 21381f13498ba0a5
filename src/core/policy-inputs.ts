import type { Micros } from './money.js';

/**
 * The policy inputs of a call that cannot be rebuilt from the rest of the log. Replay needs them.
 */
export interface PolicyInputs {
  /**
   * The requester's roles at the call. They may differ from the run's, being read again after a
   * wait.
   */
  roles: string[];
  spent: Micros;
  /** Absent when no policy applied, since calls are counted only for policies. */
  callsLastMinute?: number;
  /** An `ALLOW` rule that names the tool matched. */
  allowed?: true;
}
