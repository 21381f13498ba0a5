// The system stream is the indexes' feed: it names each run when it starts, writes, waits or ends.
import { sql } from 'kysely';
import { groupBy } from '../../core/collections.js';
import { StateUnavailable } from '../../core/errors.js';
import { SYSTEM_STREAM, type Logged, type RunEvent, type SystemEvent } from '../../core/events.js';
import type { RunId } from '../../core/run.js';
import { rowInserter } from '../db/insert-rows.js';
import type { Db } from '../db/schema.js';
import { isAmong, statement } from '../db/statement.js';
import { send, transactionOf } from '../db/transaction.js';
import type { EventRow } from '../log/chain.js';
import { rowsAfter, STORED_COLUMNS } from '../log/event-rows.js';
import { readEvent } from '../log/event-text.js';
import { systemHead } from '../log/writer.js';

/** System events in a batch. Few enough that a commit behind it is not kept waiting. */
const BATCH = 200;

/** What is new in the log since the last batch. */
export interface IndexBatch {
  runs: { id: RunId; requestedAt: number; afterSeq: number; events: Logged<RunEvent>[] }[];
  system: { seq: number; event: Logged<SystemEvent> }[];
}

/** Adds a batch to one index's tables. It gets each event once, in order. */
export type Indexer = (db: Db, batch: IndexBatch) => Promise<void>;

type Row = Pick<EventRow, (typeof STORED_COLUMNS)[number]>;
type RunRows = Omit<IndexBatch['runs'][number], 'events'> & { rows: Row[] };

const readCursor = statement((db) =>
  db.selectFrom('indexed').select('seq').where('stream', '=', SYSTEM_STREAM),
);
const readFeed = statement((db, { seq, upTo }: { seq: number; upTo: number }) =>
  db
    .selectFrom('events')
    .select(STORED_COLUMNS)
    .where('stream', '=', SYSTEM_STREAM)
    .where('seq', '>', seq)
    .where('seq', '<=', upTo)
    .orderBy('seq'),
);
const rowsOfRuns = statement((db, { ids }: { ids: RunId[] }) =>
  db
    .selectFrom('events')
    .select(STORED_COLUMNS)
    .where(isAmong(db, 'stream', ids))
    .orderBy('stream')
    .orderBy('seq'),
);
/** The named runs, and those that a worker holds, whose reads the system stream does not name. */
const runsBehind = statement((db, { ids }: { ids: RunId[] }) => {
  const runs = db
    .selectFrom('runs')
    .leftJoin('indexed', 'indexed.stream', 'runs.id')
    .select(['id', 'requested_at', 'head_seq', 'indexed.seq'])
    .where((run) => run('indexed.seq', 'is', null).or('indexed.seq', '<', run.ref('head_seq')));
  return runs.where(isAmong(db, 'id', ids)).union(runs.where('lease_until', '>', 0));
});
const forget = statement((db, { streams }: { streams: string[] }) =>
  db.deleteFrom('indexed').where(isAmong(db, 'stream', streams)),
);
const remember = rowInserter('indexed');

async function cursorOf(db: Db): Promise<number> {
  return (await readCursor(db, {})).rows[0]?.seq ?? 0;
}

/** How far the system stream is indexed, how long it is, and the runs in workers' hands that are ahead. */
export async function lagOf(db: Db): Promise<{
  cursor: number;
  head: number;
  runs: Awaited<ReturnType<typeof runsBehind>>['rows'];
}> {
  const { rows: runs } = await runsBehind(db, { ids: [] });
  return { runs, cursor: await cursorOf(db), head: (await systemHead(db)).seq };
}

/** Indexes the next part of the log. Gives the last event of the system stream that is now indexed. */
export async function indexBatch(db: Db, indexers: Indexer[]): Promise<number> {
  const [from, head] = await Promise.all([cursorOf(db), systemHead(db)]);
  const upTo = Math.max(from, Math.min(head.seq, from + BATCH));
  const { rows: feed } = await readFeed(db, { seq: from, upTo });
  const anchors = feed.filter(isAnchor);
  const sealed = new Set(anchors.filter(({ type }) => type === 'run.sealed').map(runOf));
  const runs = await newRowsOf(db, anchors.map(runOf));
  const system = feed.filter((row) => !isAnchor(row) && row.type !== 'signing.began');

  const index = (some: RunRows[], rows: Row[]): Promise<boolean> =>
    attempt(db, async () => {
      const batch: IndexBatch = {
        runs: some.map(({ rows, ...run }) => ({ ...run, events: rows.map(readEvent<RunEvent>) })),
        system: rows.map((row) => ({ seq: row.seq, event: readEvent<SystemEvent>(row) })),
      };
      for (const indexer of indexers) await indexer(db, batch);
    });
  // A damaged entry is left out, so that the rest can be searched and "audit verify" can name it.
  if (!(await index(runs, system))) {
    for (const run of runs) await index([run], []);
    for (const row of system) await index([], [row]);
  }

  const live = runs.filter(({ id }) => !sealed.has(id));
  const streams = [SYSTEM_STREAM, ...sealed, ...live.map(({ id }) => id)];
  await send(db, forget(db, { streams }));
  await remember(db, [
    { stream: SYSTEM_STREAM, seq: upTo },
    ...live.map(({ id, rows, afterSeq }) => ({ stream: id, seq: rows.at(-1)?.seq ?? afterSeq })),
  ]);
  return upTo;
}

function isAnchor({ type }: Row): boolean {
  return type === 'run.anchored' || type === 'run.sealed';
}

/** Read without parsing, which a damaged anchor would fail. */
function runOf({ data }: Row): RunId {
  return /"run":"([^"]*)"/.exec(data)?.[1] ?? '';
}

async function newRowsOf(db: Db, named: RunId[]): Promise<RunRows[]> {
  const { rows: behind } = await runsBehind(db, { ids: named });
  const found = await Promise.all([
    rowsOfRuns(db, { ids: behind.filter(({ seq }) => seq === null).map(({ id }) => id) }),
    ...behind.flatMap(({ id, seq }) => (seq === null ? [] : rowsAfter(db, { stream: id, seq }))),
  ]);
  const byRun = groupBy(
    found.flatMap(({ rows }) => rows),
    ({ stream }) => stream,
  );
  return behind.map(({ id, requested_at: requestedAt, seq }) => ({
    id,
    requestedAt,
    afterSeq: seq ?? 0,
    rows: byRun.get(id) ?? [],
  }));
}

/** False if the work failed, and was undone. */
async function attempt(db: Db, work: () => Promise<void>): Promise<boolean> {
  const { inFlight = [] } = transactionOf(db);
  await sql`savepoint attempt`.execute(db);
  const sent = inFlight.length;
  try {
    await work().finally(() => Promise.all(inFlight.splice(sent)));
    return true;
  } catch (error) {
    if (error instanceof StateUnavailable) throw error;
    await sql`rollback to attempt`.execute(db);
    return false;
  }
}
