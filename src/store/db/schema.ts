import type { Generated, Kysely } from 'kysely';
import type { RequestStatus } from '../../core/request.js';
import type { EndStatus, RunStatus } from '../../core/run.js';

/** SQLite cannot bind booleans. */
export type Flag = 0 | 1;

/** Only a `run` is the team's own work. The last three are the bot's. */
export type RunKind = 'run' | 'dry_run' | 'suggestion' | 'chart' | 'resolve';

export interface Tables {
  schema_version: { version: number };
  /** The journal and the audit trail. `blobs` holds the content that its events refer to. */
  events: {
    stream: string;
    seq: number;
    at: number;
    type: string;
    version: number;
    data: string;
    /** What retention may drop of the event. `data` has its hash. */
    free_text: string | null;
    hash: string;
    signature: string | null;
    /** The identity whose rate limit the call uses. Set only on a counted call. */
    caller: string | null;
  };
  blobs: { hash: string; stream: string; content: Uint8Array };
  runs: {
    number: Generated<number>;
    id: string;
    dedupe_key: string;
    skill: string;
    requester: string;
    /** The identity whose rate limit the run uses. */
    caller: string;
    concurrency_key: string | null;
    status: RunStatus;
    requested_at: number;
    ended_at: number | null;
    head_seq: number;
    head_hash: string;
    /** Counts the changes to its view that are not in its own log. */
    revision: number;
    /** When it next needs a worker. */
    wake_at: number | null;
    priority: number;
    queue_group: string;
    /** Raised by each claim, so that a worker that lost the run cannot write to it. */
    epoch: number;
    lease_owner: string | null;
    lease_until: number | null;
    cancelled: Flag;
    in_slack: Flag;
    /** Slack shows an older state than the log holds. */
    stale: Flag;
    /** When retention took its content. */
    dropped_at: number | null;
  };
  /** The last event of each stream that the indexes hold. A run's row goes once its seal is indexed. */
  indexed: { stream: string; seq: number };
  requests: {
    id: Generated<number>;
    run_id: string;
    status: RequestStatus;
    expires_at: number | null;
    requirements: string;
  };
  /** Who may decide each open request. */
  deciders: { decider: string; request_id: number };
  votes: { request_id: number; person: string; vote: string };
  /** One row for each distinct thing that a run or a refusal can be found by. `at` is when it began. */
  facets: { entry: string; name: string; value: string; at: number };
  cursors: { name: string; at: number };
  /** One row for each run that an alert has started, or waits to start. */
  alerts: {
    run_id: string;
    skill: string;
    key: string;
    /** Its place in the inbox, and the id that it had there. */
    number: number;
    source: string | null;
    channel: string | null;
    urgency: number;
    /** Zero while it waits. */
    starts_at: number;
    joins_until: number;
    count: number;
    last_at: number;
    card_at: number | null;
    resolved_at: number | null;
    /** The run whose outage it continues, after the cooldown. */
    first_run: string | null;
    /** Slack's times of its first and latest firing, in microseconds. */
    first_posted: number | null;
    last_posted: number | null;
    /** Its latest repeat from Slack, in case a resolve from before that turns up. */
    last_firing: string | null;
    /** Its `Firing`, until it has a run. */
    waiting: string | null;
    /** The backlog that it waits in. */
    storm: string | null;
  };
  /** Each page of a run that an alert started. */
  pages: {
    run_id: string;
    call_key: string;
    /** A hash that is the same for pages that may join one incident. */
    name: string;
    level: number;
    state: 'open' | 'due' | 'resolving' | 'resolved' | 'left_open' | 'unsent';
    /** The key that it was sent under. */
    incident: string;
    /** The call that resolves it, and the run that makes that call. */
    tool: string;
    arguments: string;
    resolver: string | null;
  };
  /** A `skill` of `*` is all of them. */
  pauses: {
    skill: string;
    actor: string;
    actor_name: string | null;
    at: number;
    reason: string | null;
  };
  daily_spend: { day: string; micros: number };
  run_usage: {
    run_id: string;
    at: number;
    kind: RunKind;
    skill: string;
    requester: string;
    name: string | null;
    email: string | null;
    /** Both are null until it ends. */
    status: EndStatus | null;
    working_ms: number | null;
  };
  /** One row for each attempt. Until it is settled, `cost` is its reservation and its tokens are null. */
  model_calls: {
    run_id: string;
    key: string;
    seq: number;
    at: number;
    model: string;
    cost: number;
    input_tokens: number | null;
    output_tokens: number | null;
    cache_read_tokens: number | null;
    cache_write_tokens: number | null;
  };
  step_failures: { run_id: string; seq: number; at: number; step: string };
  approval_waits: { run_id: string; seq: number; waited_ms: number };
  /** The skills of the latest catalog, and since when each has been there. */
  known_skills: { skill: string; since: number };
  notices: { id: string; topic: string; key: string; at: number; text: string; sent: Flag };
  messages: { run_id: string; key: string; data: string; thread: string | null };
  /** `key` and `due_at` are null once it has been refused. */
  held_requests: {
    id: string;
    kind: 'slack' | 'start';
    key: string | null;
    received_at: number;
    due_at: number | null;
    data: string;
  };
  leases: { name: string; owner: string; until: number };
}

export type Db = Kysely<Tables>;
