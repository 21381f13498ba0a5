// Search and insights read tables that are built from the log after its commits, in batches. The
// system stream is the feed: it names each run whenever the run starts, writes, waits or ends.
import { setTimeout as delay } from 'node:timers/promises';
import { groupBy } from '../core/collections.js';
import { SYSTEM_STREAM, type Logged, type RunEvent, type SystemEvent } from '../core/events.js';
import type { RunId } from '../core/run.js';
import type { ChainEvent } from './anchors.js';
import type { EventRow } from './chain.js';
import type { Connection } from './connection.js';
import { readEvent } from './event-text.js';
import { rowInserter } from './insert-rows.js';
import { INDEXES } from './locks.js';
import { systemHead } from './log.js';
import type { Db } from './schema.js';
import { isAmong, statement } from './statement.js';
import { send } from './transaction.js';

const EVERY_MS = 1000;
/** System events in a batch. Few enough that a commit behind it is not kept waiting. */
const BATCH = 200;
/** How long a read-only process waits for a writer to catch up. */
const PATIENCE_MS = 2 * EVERY_MS;

/** What is new in the log since the last batch. */
export interface IndexBatch {
  runs: { id: RunId; requestedAt: number; afterSeq: number; events: Logged<RunEvent>[] }[];
  system: { seq: number; event: Logged<SystemEvent> }[];
}

/** Adds a batch to one index's tables. It gets each event once, in order. */
export type Indexer = (db: Db, batch: IndexBatch) => Promise<void>;

export interface Indexes {
  /** The database to query, once its indexes hold all that was committed before this call. */
  caughtUp(): Promise<Db>;
  close(): Promise<void>;
}

const COLUMNS = ['stream', 'seq', 'at', 'type', 'data', 'free_text'] as const;
type Row = Pick<EventRow, (typeof COLUMNS)[number]>;

const readCursor = statement((db) =>
  db.selectFrom('indexed').select('seq').where('stream', '=', SYSTEM_STREAM),
);
const rowsAfter = statement((db, { stream, seq }: { stream: string; seq: number }) =>
  db
    .selectFrom('events')
    .select(COLUMNS)
    .where('stream', '=', stream)
    .where('seq', '>', seq)
    .orderBy('seq'),
);
const readFeed = statement((db, { seq, upTo }: { seq: number; upTo: number }) =>
  db
    .selectFrom('events')
    .select(COLUMNS)
    .where('stream', '=', SYSTEM_STREAM)
    .where('seq', '>', seq)
    .where('seq', '<=', upTo)
    .orderBy('seq'),
);
const rowsOfRuns = statement((db, { ids }: { ids: RunId[] }) =>
  db
    .selectFrom('events')
    .select(COLUMNS)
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

/** Keeps the indexes up with the log every second, and before each read of them. */
export function maintainIndexes(connection: Connection, indexers: Indexer[]): Indexes {
  async function catchUp(): Promise<void> {
    let { cursor, head, runs } = await lagOf(connection.db);
    if (cursor >= head && runs.length === 0) return;
    do cursor = await connection.write((db) => indexBatch(db, indexers), [INDEXES]);
    while (cursor < head);
  }
  // Whoever reads the indexes next meets the same error, and reports it.
  const tryCatchUp = (): Promise<void> => catchUp().catch(() => undefined);
  let working: Promise<void> | undefined;
  const timer = setInterval(() => {
    working ??= tryCatchUp().finally(() => (working = undefined));
  }, EVERY_MS).unref();
  return {
    caughtUp: () => catchUp().then(() => connection.db),
    async close() {
      clearInterval(timer);
      await working;
      await tryCatchUp();
    },
  };
}

/** For a process that must not write: true once a writer has indexed all that is committed now. */
export async function awaitIndexes(db: Db): Promise<boolean> {
  const first = await lagOf(db);
  const heads = new Map(first.runs.map(({ id, head_seq }) => [id, head_seq]));
  const giveUpAt = performance.now() + PATIENCE_MS;
  for (let lag = first; performance.now() < giveUpAt; lag = await lagOf(db)) {
    const hasRuns = lag.runs.every(({ id, seq }) => (seq ?? 0) >= (heads.get(id) ?? 0));
    if (lag.cursor > first.head || (lag.cursor >= lag.head && hasRuns)) return true;
    await delay(EVERY_MS / 20);
  }
  return false;
}

async function cursorOf(db: Db): Promise<number> {
  return (await readCursor(db, {})).rows[0]?.seq ?? 0;
}

async function lagOf(db: Db): Promise<{
  cursor: number;
  head: number;
  runs: Awaited<ReturnType<typeof runsBehind>>['rows'];
}> {
  const { rows: runs } = await runsBehind(db, { ids: [] });
  return { runs, cursor: await cursorOf(db), head: (await systemHead(db)).seq };
}

/** Gives the last event of the system stream that is now indexed. */
async function indexBatch(db: Db, indexers: Indexer[]): Promise<number> {
  const [from, head] = await Promise.all([cursorOf(db), systemHead(db)]);
  const upTo = Math.max(from, Math.min(head.seq, from + BATCH));
  const batch: IndexBatch = { runs: [], system: [] };
  const [named, sealed] = [new Set<RunId>(), new Set<RunId>()];
  for (const row of (await readFeed(db, { seq: from, upTo })).rows) {
    const [event] = readable<SystemEvent | ChainEvent>([row]);
    if (event?.type === 'run.anchored' || event?.type === 'run.sealed') named.add(event.run);
    else if (event && event.type !== 'signing.began') batch.system.push({ seq: row.seq, event });
    if (event?.type === 'run.sealed') sealed.add(event.run);
  }

  const { rows: behind } = await runsBehind(db, { ids: [...named] });
  const ids = behind.filter(({ seq }) => seq === null).map(({ id }) => id);
  const found = await Promise.all([
    rowsOfRuns(db, { ids }),
    ...behind.flatMap(({ id, seq }) => (seq === null ? [] : rowsAfter(db, { stream: id, seq }))),
  ]);
  const rowsByRun = groupBy(
    found.flatMap(({ rows }) => rows),
    ({ stream }) => stream,
  );
  const positions = [{ stream: SYSTEM_STREAM, seq: upTo }];
  for (const { id, requested_at: requestedAt, seq } of behind) {
    const rows = rowsByRun.get(id) ?? [];
    batch.runs.push({ id, requestedAt, afterSeq: seq ?? 0, events: readable(rows) });
    if (!sealed.has(id)) positions.push({ stream: id, seq: rows.at(-1)?.seq ?? seq ?? 0 });
  }

  for (const index of indexers) await index(db, batch);
  await send(db, forget(db, { streams: [...positions.map(({ stream }) => stream), ...sealed] }));
  await remember(db, positions);
  return upTo;
}

/** Damaged events are left out, so that the rest can be searched and "audit verify" can name them. */
function readable<Event>(rows: Row[]): Logged<Event>[] {
  try {
    return rows.map(readEvent<Event>);
  } catch {
    return [];
  }
}
