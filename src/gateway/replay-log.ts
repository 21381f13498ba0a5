import type { JsonObject } from '../core/json.js';
import type { Inspection } from '../core/tool.js';
import type { Operation, Result } from './operation.js';
import type { PolicyContext } from './policies.js';

/** During replay, answers the gateway's role, rate, SQL and recovery lookups from the log. */
export interface ReplayLog {
  /** Called once per attempt. Throws if the original attempt was refused. */
  policyContextOf(key: string, args: JsonObject): Promise<PolicyContext | undefined>;
  inspect(key: string): Promise<Inspection>;
  recover(key: string): Promise<Result | 'absent' | 'unknown'>;
}

export function withReplayLog(operation: Operation, key: string, past: ReplayLog): Operation {
  return {
    ...operation,
    policyContext: () => past.policyContextOf(key, operation.arguments),
    inspect: () => past.inspect(key),
    recover: () => past.recover(key),
  };
}
