import type { Generated, Kysely } from 'kysely';
import type { RequestStatus } from '../core/request.js';
import type { RunStatus } from '../core/run.js';

/** SQLite cannot bind booleans. */
type Flag = 0 | 1;

export interface Tables {
  schema_version: { version: number };
  /** The journal and the audit trail. Every other table but `blobs` is an index into it. */
  events: {
    stream: string;
    seq: number;
    at: number;
    type: string;
    version: number;
    data: string;
    hash: string;
    signature: string | null;
    /** Whose rate limit it counts against. Set only on a counted call. */
    caller: string | null;
  };
  blobs: { hash: string; stream: string; content: Uint8Array };
  runs: {
    number: Generated<number>;
    id: string;
    dedupe_key: string;
    skill: string;
    requester: string;
    concurrency_key: string | null;
    status: RunStatus;
    requested_at: number;
    ended_at: number | null;
    head_seq: number;
    head_hash: string;
    /** When it next needs a worker. */
    wake_at: number | null;
    /** Raised by each claim, so that a worker that lost the run cannot write to it. */
    epoch: number;
    lease_owner: string | null;
    lease_until: number | null;
    cancelled: Flag;
    in_slack: Flag;
    /** Slack shows an older state than the log holds. */
    stale: Flag;
  };
  requests: {
    id: Generated<number>;
    run_id: string;
    status: RequestStatus;
    expires_at: number | null;
    requirements: string;
  };
  votes: { request_id: number; person: string; vote: string };
  /** One row for each distinct thing that a run or a refusal can be found by. `at` is when it began. */
  facets: { entry: string; name: string; value: string; at: number };
  daily_spend: { day: string; micros: number };
  messages: { run_id: string; key: string; data: string };
  leases: { name: string; owner: string; until: number };
}

export type Db = Kysely<Tables>;
