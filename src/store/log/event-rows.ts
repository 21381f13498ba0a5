import type { Logged, RunEvent } from '../../core/events.js';
import type { RunId } from '../../core/run.js';
import { rowInserter } from '../db/insert-rows.js';
import type { Db } from '../db/schema.js';
import { statement } from '../db/statement.js';
import { readEvent } from './event-text.js';

const rowsAfter = statement((db, { runId, seq }: { runId: RunId; seq: number }) =>
  db
    .selectFrom('events')
    .select(['at', 'type', 'data', 'free_text'])
    .where('stream', '=', runId)
    .where('seq', '>', seq)
    .orderBy('seq'),
);

export const insertEvents = rowInserter('events');

export async function eventsAfter(db: Db, runId: RunId, seq: number): Promise<Logged<RunEvent>[]> {
  return (await rowsAfter(db, { runId, seq })).rows.map(readEvent<RunEvent>);
}
