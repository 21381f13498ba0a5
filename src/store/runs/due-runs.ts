import { sql, type Expression, type SelectQueryBuilder, type SqlBool } from 'kysely';
import { priorities, type QueuePosition } from '../../core/priority.js';
import type { RunId } from '../../core/run.js';
import type { Dispatch, Job, Search } from '../backend.js';
import type { Db, Tables } from '../db/schema.js';
import { isAmong, statement } from '../db/statement.js';

export interface DueRun extends QueuePosition {
  id: RunId;
}

/** `dueBy` is earlier than `now` when only overdue runs are wanted. */
type Times = Pick<Search, 'now' | 'owner'> & { dueBy: number };

function isAbandoned(db: Db, { dueBy, held }: Times & Pick<Search, 'held'>): Expression<SqlBool> {
  return sql`(lease_until < ${dueBy} and not ${isAmong(db, 'id', held)})`;
}

/** A run that the command line makes is reserved for that process, for as long as a lease lasts. */
function isWoken({ now, dueBy, owner }: Times): Expression<SqlBool> {
  return sql`(wake_at <= ${now} and ended_at is null and (
    (lease_until is null and wake_at <= ${dueBy})
    or (epoch = 0 and lease_owner = ${owner} and lease_until >= ${now})))`;
}

/** A run is due when its worker has gone quiet, or its wake time has come. */
export function isDue(db: Db, search: Times & Pick<Search, 'held'>): Expression<SqlBool> {
  return sql`(${isAbandoned(db, search)} or ${isWoken(search)})`;
}

const findDue = statement((db, search: Search & Times) => {
  const runs: SelectQueryBuilder<Tables, 'runs', DueRun> = db
    .selectFrom('runs')
    .select(['id', 'priority', 'queue_group as group'])
    // The plus keeps this from being a range of the index, which would hold every waiting run.
    .where(sql`+priority`, '>=', search.minPriority)
    .where((run) => run.not(isAmong(db, 'queue_group', search.exceptGroups)));
  const woken = runs
    // Listed, so that the index is entered once for each, and runs that wait for later go unread.
    .where('priority', 'in', priorities)
    .where(isWoken(search))
    .orderBy('priority', 'desc')
    .orderBy('wake_at')
    // A bare parameter here would have SQLite plan the query again for each call.
    .limit(sql<number>`cast(${search.limit} as integer)`);
  return runs.where(isAbandoned(db, search)).unionAll(db.selectFrom(woken.as('woken')).selectAll());
});

const findDueAmong = statement((db, search: Search & { ids: RunId[] }) =>
  db
    .selectFrom('runs')
    .select(['id', 'priority', 'queue_group as group'])
    .where(isAmong(db, 'id', search.ids))
    .where(isDue(db, { ...search, dueBy: search.now })),
);

/** The due runs that fit the search: abandoned ones first, and then the most urgent. */
export async function dueRuns(db: Db, search: Search, dueBy = search.now): Promise<DueRun[]> {
  return (await findDue(db, { ...search, dueBy })).rows.slice(0, search.limit);
}

export async function dueAmong(db: Db, search: Search, jobs: Job[]): Promise<DueRun[]> {
  return (await findDueAmong(db, { ...search, ids: jobs.map(({ runId }) => runId) })).rows;
}

/** On one machine no queue is needed: workers ask the journal what is due. */
export function pollJournal(db: Db): Dispatch {
  return {
    take: async (search) => (await dueRuns(db, search)).map(({ id }) => ({ id, runId: id })),
    wake: () => Promise.resolve(),
    renew: () => Promise.resolve(),
    giveBack: () => Promise.resolve(),
    finish() {},
  };
}
