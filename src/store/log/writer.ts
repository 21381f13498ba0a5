import { sql } from 'kysely';
import { StateUnavailable } from '../../core/errors.js';
import {
  EVENT_VERSION,
  SYSTEM_STREAM,
  type ChainEvent,
  type Logged,
  type RunEvent,
  type SystemEvent,
} from '../../core/events.js';
import type { RunId, RunStatus } from '../../core/run.js';
import { lock, SYSTEM_CHAIN } from '../db/locks.js';
import type { Db, Flag } from '../db/schema.js';
import { statement } from '../db/statement.js';
import { send, transactionOf, type SystemHead } from '../db/transaction.js';
import { statusAfter } from '../run-state/index.js';
import { anchorsFor, beginSigning } from './anchors.js';
import { insertBlobs, type Blob } from './blobs.js';
import { EMPTY_HEAD, linkHash, sign, type EventRow, type Head } from './chain.js';
import { insertEvents } from './event-rows.js';
import { storeEvent } from './event-text.js';
import type { RunRow } from './run-row.js';

const readSystemHead = statement((db) =>
  db
    .selectFrom('events')
    .select(['seq', 'hash', 'signature'])
    .where('stream', '=', SYSTEM_STREAM)
    .orderBy('seq', 'desc')
    .limit(sql.lit(1)),
);
const moveHead = statement(
  (db, { id, seq, hash, status, asks }: Head & { id: RunId; status: RunStatus; asks: Flag }) => {
    const inSlack = sql<Flag>`case when ${asks} = 1 then 1 else in_slack end`;
    return db
      .updateTable('runs')
      .set({ head_seq: seq, head_hash: hash, status, in_slack: inSlack, stale: inSlack })
      .where('id', '=', id);
  },
);

/** Events, and the content that they refer to. */
export interface Entry<E = RunEvent> {
  events: Logged<E>[];
  blobs?: Blob[];
}

/** The worker's claim on the run has passed to another, or the run has ended. */
export class LeaseLost extends Error {}

/** The one place that chains and signs events. Methods that take a `db` run inside its transaction. */
export class LogWriter {
  readonly signingKey: string | undefined;

  constructor(signingKey: string | undefined) {
    this.signingKey = signingKey;
  }

  get signs(): boolean {
    return !!this.signingKey;
  }

  /** The rows that put these events after a head. A counted call counts against `caller`. */
  chain(
    stream: string,
    after: Head,
    events: Logged<RunEvent | SystemEvent | ChainEvent>[],
    caller: string | null,
  ): { rows: EventRow[]; head: Head } {
    let { seq, hash } = after;
    const rows = events.map((event) => {
      const { data, free_text } = storeEvent(event);
      const row: EventRow = {
        stream,
        seq: ++seq,
        at: event.at,
        type: event.type,
        version: EVENT_VERSION,
        caller: event.type === 'call.started' && event.counted ? caller : null,
        data,
        free_text,
        hash: '',
        signature: null,
      };
      row.hash = hash = linkHash(hash, row);
      if (this.signingKey) row.signature = sign(this.signingKey, hash);
      return row;
    });
    return { rows, head: { seq, hash } };
  }

  /** `run` comes from `lockRun`, in the same transaction. */
  async appendToRun(db: Db, run: RunRow, { events, blobs = [] }: Entry): Promise<Head> {
    const { id } = run;
    if (run.ended_at !== null) throw new LeaseLost();
    await this.assertCanWrite(db);
    const after = { seq: run.head_seq, hash: run.head_hash };
    const { rows, head } = this.chain(id, after, events, run.caller);
    await insertBlobs(db, id, blobs);
    await insertEvents(db, rows);
    const status = events.reduce(statusAfter, run.status);
    const asks = events.some(({ type }) => type === 'request.opened') ? 1 : 0;
    await send(db, moveHead(db, { id, ...head, status, asks }));
    transactionOf(db).systemEvents.push(...anchorsFor(id, head, events));
    return head;
  }

  /** The events are chained when the transaction commits. */
  async appendToSystem(db: Db, { events, blobs = [] }: Entry<SystemEvent>): Promise<void> {
    await insertBlobs(db, SYSTEM_STREAM, blobs);
    transactionOf(db).systemEvents.push(...events);
  }

  /** Calling this early saves the commit a round trip. No run's row may be waited for afterwards. */
  lockSystem(db: Db): Promise<SystemHead> {
    return (transactionOf(db).systemHead ??= lock(db, [SYSTEM_CHAIN]).then(() => systemHead(db)));
  }

  /** Writes the transaction's system events. `Connection` calls it just before the commit. */
  async flushSystem(db: Db): Promise<void> {
    const { systemEvents } = transactionOf(db);
    if (systemEvents.length === 0) return;
    const head = await this.lockSystem(db);
    this.#assertCanFollow(head);
    const opening = this.signs && !head.signature ? await beginSigning(db, systemEvents) : [];
    const { rows } = this.chain(SYSTEM_STREAM, head, [...opening, ...systemEvents], null);
    await insertEvents(db, rows);
  }

  /** Another process may have begun to sign since this one opened the log. Its runs then wait for the key. */
  async assertCanWrite(db: Db): Promise<void> {
    if (!this.signs) this.#assertCanFollow(await systemHead(db));
  }

  #assertCanFollow({ signature }: SystemHead): void {
    if (!signature || this.signs) return;
    throw new StateUnavailable('The log is now signed, and SKILLRAIL_AUDIT_KEY is not set here.', {
      fix: 'Set it to the key that signs the log, and start this process again.',
      cause: undefined,
    });
  }
}

export async function systemHead(db: Db): Promise<SystemHead> {
  return (await readSystemHead(db, {})).rows[0] ?? { ...EMPTY_HEAD, signature: null };
}
