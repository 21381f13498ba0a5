import type { RunError } from '../../core/errors.js';
import type { PolicyCheck } from '../../core/events.js';
import type { JsonObject } from '../../core/json.js';
import type { Choice } from '../../core/request.js';
import type { Origin, RunStatus } from '../../core/run.js';
import type { SqlFacts } from '../../core/sql.js';
import type { Effect } from '../../core/tool.js';

/** A run, a refusal, a pause or a resume, as public JSON. Times are ISO, in UTC. */
export interface AuditRecord {
  /** The run's id, or `refusal-`, `pause-` or `resume-` and a number. */
  audit_id: string;
  timestamp: string;
  ended_at: string | null;
  user_id: string;
  user_name: string | null;
  user_role: string | null;
  /** The entry point, such as `slack` or `cli`. */
  origin: string;
  inputs: JsonObject | null;
  skill_name: string | null;
  skill_version: string | null;
  skill_hash: string | null;
  dry_run: boolean;
  steps: AuditStep[];
  /** Everyone whose approval let something go ahead. */
  approved_by: string[];
  cancelled_by: string | null;
  total_cost_usd: number;
  total_api_calls: number;
  status: RunStatus;
  error: RunError | null;
  /** Set when the run is private and the reader is not its requester: free text is left out. */
  withheld?: true;
  /** When retention dropped the run's inputs, arguments, results and files. */
  content_dropped_at?: string;
  /** Only on a refusal that made no run. */
  refused?: { action: string; subject: string };
  /** Only on a pause or a resume, whose reason is among its `inputs`. */
  switched?: { action: 'pause' | 'resume'; subject: string };
}

/** A call, or a `check`: a skill's own policy, or the approval of a step that calls nothing. */
export interface AuditStep {
  step_id: string;
  key: string;
  timestamp: string;
  tool: string;
  effect: Effect | 'check';
  arguments: JsonObject | null;
  /** Why `arguments` is null. */
  arguments_omitted?: 'confidential' | 'dropped' | 'unreadable';
  sql?: SqlFacts;
  policy_checks: AuditCheck[];
  result: AuditResult;
  attempts: number;
  cost_usd: number;
  model?: string;
  usage?: AuditUsage;
}

export interface AuditUsage {
  /** Includes cached tokens. */
  input_tokens: number;
  output_tokens: number;
  /** These three are present when the provider's cache was used. */
  cache_read_tokens?: number;
  cache_write_tokens?: number;
  cache_cost_usd?: number;
}

export interface AuditCheck extends PolicyCheck {
  /** The last approver. With a quorum, the others are in `decisions`. */
  approved_by: string | null;
  approved_at: string | null;
  decisions: AuditDecision[];
}

export interface AuditDecision {
  request_id: string;
  user_id: string;
  user_name: string | null;
  decision: Choice;
  /** The review round, from 1. */
  round?: number;
  /** For `revise`, the feedback. */
  reason: string | null;
  origin: string;
  at: string;
}

/** How a call ended. It never includes what the call returned. */
export interface AuditResult {
  status:
    | 'done'
    | 'not_sent'
    | 'failed'
    | 'unknown'
    | 'refused'
    | 'waiting_approval'
    | 'rejected'
    | 'expired'
    | 'cancelled'
    | 'in_progress'
    | 'interrupted'
    | 'passed';
  /** A few words, such as "1,240 rows". */
  summary?: string;
  error?: RunError;
  label?: Exclude<Origin, 'live'>;
  /** How the outcome was learned, when not from the call's own answer. */
  settled_by?: 'recover' | 'person';
  files?: { name: string; bytes: number }[];
  /** What people chose for a write whose outcome was unknown. */
  decisions?: AuditDecision[];
}

export interface AuditPage {
  records: AuditRecord[];
  /** More records matched than the limit allows. */
  truncated: boolean;
}
