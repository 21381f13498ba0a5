import { sql, type RawBuilder } from 'kysely';
import { mapValues } from '../../core/collections.js';
import type { RunId } from '../../core/run.js';
import type { Db, Tables } from '../db/schema.js';
import { statement } from '../db/statement.js';
import { mayMove, type Append, type HeadMove } from '../journal/append.js';

const MOVE: Record<keyof HeadMove, string> = {
  id: 'text',
  epoch: 'int8',
  after_seq: 'int8',
  despite_cancel: 'int4',
  despite_pause: 'int4',
  max_calls: 'int8',
  calls_since: 'float8',
  is_signed: 'int4',
  seq: 'int8',
  hash: 'text',
  lease_until: 'float8',
  ended_at: 'float8',
  status: 'text',
};
const EVENT: Record<keyof Tables['events'], string> = {
  stream: 'text',
  seq: 'int8',
  at: 'float8',
  type: 'text',
  version: 'int8',
  data: 'text',
  free_text: 'text',
  hash: 'text',
  signature: 'text',
  caller: 'text',
};
const BLOB: Record<keyof Tables['blobs'], string> = {
  hash: 'text',
  stream: 'text',
  content: 'bytea',
};

/** Rows travel as an array for each column, named `table.column`. */
type Arrays = Record<string, unknown[]>;

function toArrays<Row>(table: string, types: Record<keyof Row, string>, rows: Row[]): Arrays {
  const columns = Object.keys(types) as (keyof Row & string)[];
  return Object.fromEntries(
    columns.map((column) => [`${table}.${column}`, rows.map((row) => row[column])]),
  );
}

function columnsOf(types: object): RawBuilder<unknown> {
  return sql.raw(Object.keys(types).join());
}

function rowsOf(table: string, types: Record<string, string>, arrays: Arrays): RawBuilder<unknown> {
  const values = Object.entries(types).map(
    ([column, type]) => sql`${arrays[`${table}.${column}`]}::${sql.raw(type)}[]`,
  );
  return sql`unnest(${sql.join(values)}) as ${sql.raw(table)} (${columnsOf(types)})`;
}

const moveColumns = mapValues(MOVE, (_type, column) => sql.ref(`wanted.${column}`)) as Record<
  keyof HeadMove,
  unknown
>;

// A run whose row another transaction holds is left out, so that the rest need not wait for it.
const appendAll = statement(
  (_db, arrays: Arrays) => sql<{ id: RunId }>`
    with free as materialized (
      select id from runs where id = any(${arrays['wanted.id']}::text[]) for update skip locked
    ), moved as (
      update runs set
        head_seq = wanted.seq,
        head_hash = wanted.hash,
        stale = in_slack,
        status = coalesce(wanted.status, runs.status),
        ended_at = wanted.ended_at,
        wake_at = case when wanted.ended_at is null then wake_at end,
        lease_owner = case when wanted.ended_at is null then lease_owner end,
        lease_until = case when wanted.ended_at is null
          then coalesce(wanted.lease_until, runs.lease_until) end
      from ${rowsOf('wanted', MOVE, arrays)}
      where runs.id = any(array(select id from free)) and ${mayMove(moveColumns)}
      returning runs.id
    ), new_events as (
      insert into events (${columnsOf(EVENT)})
      select * from ${rowsOf('event', EVENT, arrays)} where stream in (select id from moved)
    ), new_blobs as (
      insert into blobs (${columnsOf(BLOB)})
      select * from ${rowsOf('blob', BLOB, arrays)} where stream in (select id from moved)
      on conflict do nothing
    )
    select id from moved`,
);

/** One statement, and so one round trip, for any number of runs. */
export async function appendOnPostgres(db: Db, appends: Append[]): Promise<Set<RunId>> {
  const moves = appends.map(({ move }) => move);
  const events = appends.flatMap(({ events }) => events);
  const blobs = appends.flatMap(({ blobs }) => blobs);
  const { rows } = await appendAll(db, {
    ...toArrays('wanted', MOVE, moves),
    ...toArrays('event', EVENT, events),
    ...toArrays('blob', BLOB, blobs),
  });
  return new Set(rows.map(({ id }) => id));
}
