import { sql, type SelectQueryBuilder } from 'kysely';
import { StateUnavailable } from '../core/errors.js';
import {
  EVENT_VERSION,
  SYSTEM_STREAM,
  type Logged,
  type RunEvent,
  type SystemEvent,
} from '../core/events.js';
import type { RunId, RunStatus } from '../core/run.js';
import { anchor, beginSigning, needsAnchor, type ChainEvent } from './anchors.js';
import { insertBlobs, type Blob } from './blobs.js';
import { EMPTY_HEAD, linkHash, sign, type EventRow, type Head } from './chain.js';
import { storeEvent } from './event-text.js';
import { entryId, facetsOf, insertFacets } from './facets.js';
import type { Db, Tables } from './schema.js';
import { statusAfter } from './run-state.js';
import { onlyRow, statement } from './statement.js';
import { indexEvents, indexUsage } from './usage-index.js';

const newestSystemEvent = (db: Db): SelectQueryBuilder<Tables, 'events', object> =>
  db
    .selectFrom('events')
    .where('stream', '=', SYSTEM_STREAM)
    .orderBy('seq', 'desc')
    .limit(sql.lit(1));
const readRun = statement((db, { runId }: { runId: RunId }) =>
  db
    .selectFrom('runs')
    .select(['head_seq', 'head_hash', 'status', 'epoch', 'caller', 'in_slack', 'stale'])
    .select(['requested_at', 'ended_at', 'indexed_seq'])
    .select(newestSystemEvent(db).select('signature').as('log_signature'))
    .where('id', '=', runId),
);
const moveHead = statement((db, { runId, seq, hash }: Head & { runId: RunId }) =>
  db
    .updateTable('runs')
    .set({ head_seq: seq, head_hash: hash, indexed_seq: seq })
    .where('id', '=', runId),
);
const setStatus = statement(
  (db, { runId, status, inSlack }: { runId: RunId; status: RunStatus; inSlack: 0 | 1 }) =>
    db
      .updateTable('runs')
      .set({ status, in_slack: inSlack, stale: inSlack })
      .where('id', '=', runId),
);
const systemHead = statement((db) => newestSystemEvent(db).select(['seq', 'hash', 'signature']));
const insertEvent = statement((db, row: EventRow) => db.insertInto('events').values(row));

/** Events, and the content that they refer to. */
export interface Entry<E = RunEvent> {
  events: Logged<E>[];
  blobs?: Blob[];
}

/** The worker's claim on the run has passed to another, or the run has ended. */
export class LeaseLost extends Error {}

/** The one place that adds to the log. Each method runs inside its caller's transaction. */
export class LogWriter {
  readonly #signingKey: string | undefined;

  constructor(signingKey: string | undefined) {
    this.#signingKey = signingKey;
  }

  /** A worker passes its epoch. A person's vote or cancel has none, and needs only a live run. */
  async appendToRun(db: Db, runId: RunId, entry: Entry, epoch?: number): Promise<Head> {
    const run = onlyRow(await readRun(db, { runId }));
    if (run.ended_at !== null || (epoch !== undefined && epoch !== run.epoch))
      throw new LeaseLost();
    this.#assertCanFollow(run.log_signature);

    const head = await this.#append(
      db,
      runId,
      { seq: run.head_seq, hash: run.head_hash },
      entry,
      run.caller,
    );
    const inSlack = entry.events.some(({ type }) => type === 'request.opened') ? 1 : run.in_slack;
    const status = entry.events.reduce(statusAfter, run.status);
    await moveHead(db, { runId, seq: head.seq, hash: head.hash });
    // Apart, because setting an indexed column rewrites its index even when nothing changes.
    if (status !== run.status || inSlack !== run.stale)
      await setStatus(db, { runId, status, inSlack });
    await insertFacets(db, runId, run.requested_at, entry.events.flatMap(facetsOf));
    await (run.indexed_seq === run.head_seq
      ? indexEvents(db, runId, run.head_seq, entry.events)
      : indexUsage(db, runId, run.indexed_seq));
    const milestone = entry.events.findLast(needsAnchor);
    if (milestone)
      await this.#extendSystem(db, { events: [{ ...anchor(runId, head), at: milestone.at }] });
    return head;
  }

  async appendToSystem(db: Db, entry: Entry<SystemEvent>): Promise<void> {
    const head = await this.#extendSystem(db, entry);
    let seq = head.seq - entry.events.length;
    for (const event of entry.events)
      await insertFacets(db, entryId(SYSTEM_STREAM, ++seq), event.at, facetsOf(event));
  }

  /** Another process may have begun to sign since this one opened the log. Its runs wait for the key. */
  #assertCanFollow(signature: string | null | undefined): void {
    if (!signature || this.#signingKey) return;
    throw new StateUnavailable('The log is now signed, and SKILLRAIL_AUDIT_KEY is not set here.', {
      fix: 'Set it to the key that signs the log, and start this process again.',
      cause: undefined,
    });
  }

  async #extendSystem(db: Db, entry: Entry<SystemEvent | ChainEvent>): Promise<Head> {
    const [head] = (await systemHead(db, {})).rows;
    this.#assertCanFollow(head?.signature);
    const [first] = entry.events;
    const opening =
      first && this.#signingKey && !head?.signature
        ? (await beginSigning(db)).map((event) => ({ ...event, at: first.at }))
        : [];
    const events = [...opening, ...entry.events];
    return this.#append(db, SYSTEM_STREAM, head ?? EMPTY_HEAD, { ...entry, events }, null);
  }

  async #append(
    db: Db,
    stream: string,
    after: Head,
    entry: Entry<RunEvent | SystemEvent | ChainEvent>,
    runCaller: string | null,
  ): Promise<Head> {
    await insertBlobs(db, stream, entry.blobs ?? []);
    let head = after;
    for (const event of entry.events) {
      const row: EventRow = {
        stream,
        seq: head.seq + 1,
        at: event.at,
        type: event.type,
        version: EVENT_VERSION,
        caller: event.type === 'call.started' && event.counted ? runCaller : null,
        ...storeEvent(event),
        hash: '',
        signature: null,
      };
      row.hash = linkHash(head.hash, row);
      if (this.#signingKey) row.signature = sign(this.#signingKey, row.hash);
      await insertEvent(db, row);
      head = { seq: row.seq, hash: row.hash };
    }
    return head;
  }
}
