import type { Logged, RunEvent } from '../../core/events.js';
import type { RunId } from '../../core/run.js';
import { rowInserter } from '../db/insert-rows.js';
import type { Db } from '../db/schema.js';
import { statement } from '../db/statement.js';
import { readEvent } from './event-text.js';

export const STORED_COLUMNS = ['stream', 'seq', 'at', 'type', 'data', 'free_text'] as const;

export const rowsAfter = statement((db, { stream, seq }: { stream: string; seq: number }) =>
  db
    .selectFrom('events')
    .select(STORED_COLUMNS)
    .where('stream', '=', stream)
    .where('seq', '>', seq)
    .orderBy('seq'),
);

export const insertEvents = rowInserter('events');

export async function eventsAfter(db: Db, runId: RunId, seq: number): Promise<Logged<RunEvent>[]> {
  return (await rowsAfter(db, { stream: runId, seq })).rows.map(readEvent<RunEvent>);
}
