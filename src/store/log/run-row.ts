import type { Selectable } from 'kysely';
import type { RunId } from '../../core/run.js';
import type { Db, Tables } from '../db/schema.js';
import { onlyRow, onPostgres, statement } from '../db/statement.js';

export const RUN_COLUMNS = [
  'id',
  'epoch',
  'head_seq',
  'head_hash',
  'status',
  'caller',
  'concurrency_key',
  'cancelled',
  'ended_at',
] as const;

/** The part of a run's row that appending to its log depends on. */
export type RunRow = Pick<Selectable<Tables['runs']>, (typeof RUN_COLUMNS)[number]>;

const readForUpdate = statement((db, { id }: { id: RunId }) =>
  db
    .selectFrom('runs')
    .select(RUN_COLUMNS)
    .where('id', '=', id)
    .$if(onPostgres(db), (row) => row.forUpdate()),
);

export function readRun(db: Db, id: RunId): Promise<RunRow> {
  return db.selectFrom('runs').select(RUN_COLUMNS).where('id', '=', id).executeTakeFirstOrThrow();
}

/** Reads a run's row, and keeps other transactions off the run until this one ends. */
export async function lockRun(db: Db, id: RunId): Promise<RunRow> {
  return onlyRow(await readForUpdate(db, { id }));
}
