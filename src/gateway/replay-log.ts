import type { JsonObject } from '../core/json.js';
import type { Inspection } from '../core/tool.js';
import type { Operation, Result } from './operation.js';
import type { PolicyContext } from './policies.js';

/**
 * For a replay: the log's word on all that the gateway would ask the world around a call, as the
 * interceptor gives its word on the call itself. Each method takes the call's key.
 */
export interface ReplayLog {
  /** Once for each attempt. Throws the refusal, if the world refused it then. */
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
