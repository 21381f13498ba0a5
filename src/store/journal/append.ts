// The commit that a worker makes most often: events and content that it has chained in memory,
// written only if the run is as the worker last saw it. Nothing is read first.
import { sql, type Expression, type SqlBool } from 'kysely';
import { SYSTEM_STREAM } from '../../core/events.js';
import type { RunId, RunStatus } from '../../core/run.js';
import type { Db, Flag, Tables } from '../db/schema.js';
import { statement } from '../db/statement.js';
import { insertBlobRows } from '../log/blobs.js';
import type { EventRow } from '../log/chain.js';
import { insertEvents } from '../log/event-rows.js';
import { ALL_SKILLS } from '../runs/pause-store.js';

/** The conditions of an append, and what it changes in the run's row. */
export interface HeadMove {
  id: RunId;
  epoch: number;
  after_seq: number;
  despite_cancel: Flag;
  despite_pause: Flag;
  /** The caller must have made at most so many calls since `calls_since`. */
  max_calls: number | null;
  calls_since: number;
  /** An unsigned event must not follow a signed one. */
  is_signed: Flag;

  seq: number;
  hash: string;
  lease_until: number | null;
  /** Both are set by the run's last append. */
  ended_at: number | null;
  status: RunStatus | null;
}

export interface Append {
  move: HeadMove;
  events: EventRow[];
  blobs: Tables['blobs'][];
}

/** Each value is a parameter on SQLite, and a column of the batch on PostgreSQL. */
export function mayMove(move: Record<keyof HeadMove, unknown>): Expression<SqlBool> {
  return sql`runs.id = ${move.id} and runs.epoch = ${move.epoch} and runs.head_seq = ${move.after_seq}
    and runs.ended_at is null
    and (runs.cancelled = 0 or ${move.despite_cancel} = 1)
    and (${move.despite_pause} = 1 or not exists (
      select 1 from pauses where skill = ${sql.lit(ALL_SKILLS)} or skill = runs.skill))
    and (${move.max_calls} is null or ${move.max_calls} >= (
      select count(*) from events where caller = runs.caller and at > ${move.calls_since}))
    and (${move.is_signed} = 1 or (
      select signature from events where stream = ${sql.lit(SYSTEM_STREAM)}
      order by seq desc limit 1) is null)
    and (${move.ended_at} is null or not exists (
      select 1 from requests where status = 'open' and run_id = runs.id))`;
}

/** SQLite rewrites the index of every column that a statement sets, so each kind of move sets only its own. */
function moveStatement(
  more: (move: HeadMove) => Expression<unknown>,
): (db: Db, move: HeadMove) => Promise<{ numAffectedRows?: bigint }> {
  return statement(
    (_db, move: HeadMove) => sql`update runs
      set head_seq = ${move.seq}, head_hash = ${move.hash}, stale = in_slack ${more(move)}
      where ${mayMove(move)}`,
  );
}

const moveOnly = moveStatement(() => sql``);
const moveAndExtend = moveStatement((move) => sql`, lease_until = ${move.lease_until}`);
const moveAndEnd = moveStatement(
  (move) => sql`, status = ${move.status}, ended_at = ${move.ended_at},
    wake_at = null, lease_owner = null, lease_until = null`,
);

export async function appendOnSqlite(db: Db, appends: Append[]): Promise<Set<RunId>> {
  const accepted: Append[] = [];
  for (const append of appends) {
    const { move } = append;
    const update = move.status ? moveAndEnd : move.lease_until ? moveAndExtend : moveOnly;
    if ((await update(db, move)).numAffectedRows) accepted.push(append);
  }
  await insertEvents(
    db,
    accepted.flatMap(({ events }) => events),
  );
  await insertBlobRows(
    db,
    accepted.flatMap(({ blobs }) => blobs),
  );
  return new Set(accepted.map(({ move }) => move.id));
}
