import type { Db } from '../db/schema.js';
import { onlyRow, statement } from '../db/statement.js';

const countCalls = statement((db, { caller, since }: { caller: string; since: number }) =>
  db
    .selectFrom('events')
    .select(({ fn }) => fn.countAll<number>().as('calls'))
    .where('caller', '=', caller)
    .where('at', '>', since),
);

const MINUTE_MS = 60_000;

export async function callsLastMinute(db: Db, caller: string, now: number): Promise<number> {
  return onlyRow(await countCalls(db, { caller, since: now - MINUTE_MS })).calls;
}
