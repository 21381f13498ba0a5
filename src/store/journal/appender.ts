import { MINUTE_MS } from '../../core/duration.js';
import type { Logged, RunEvent } from '../../core/events.js';
import type { BatchWrite } from '../connection.js';
import type { StoreContext } from '../context.js';
import { callerLock } from '../db/locks.js';
import type { Db } from '../db/schema.js';
import { send, transactionOf, type Transaction } from '../db/transaction.js';
import { anchorsFor } from '../log/anchors.js';
import { blobRows } from '../log/blobs.js';
import type { Head } from '../log/chain.js';
import type { RunRow } from '../log/run-row.js';
import type { Entry } from '../log/writer.js';
import type { Append, HeadMove } from './append.js';
import { workOf, type Change } from './change.js';

/** PostgreSQL gets a batch's content as hex, which is slow for large results. */
const MAX_BLOB_BYTES = 256 * 1024;

interface Pending extends Append {
  anchors: Transaction['systemEvents'];
  caller: string;
  isCounted: boolean;
}

/** Commits the changes that touch nothing but their own run, for many runs in one batch. */
export class Appender implements BatchWrite<Pending, { isWritten: boolean }> {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  /**
   * Undefined if nothing was written: the change needs a full transaction, or one of its conditions
   * failed. A full transaction then finds out which.
   */
  async tryAppend(
    run: RunRow,
    entry: Entry,
    change: Change,
    leaseUntil: number | null,
  ): Promise<{ added: Logged<RunEvent>[]; head: Head } | undefined> {
    const { connection, log, clock } = this.#context;
    const { blobs = [] } = entry;
    if (!staysInRun(change, run) || blobs.some(({ content }) => content.length > MAX_BLOB_BYTES))
      return undefined;

    const at = clock.now();
    const start = change.kind === 'start_call' ? change : undefined;
    const end = change.kind === 'end' ? change.event : undefined;
    const own = start?.call ?? end;
    const added = own ? [{ ...own, at }] : [];
    const events = [...entry.events, ...added];
    const after = { seq: run.head_seq, hash: run.head_hash };
    const { rows, head } = log.chain(run.id, after, events, run.caller);
    const isCounted = !!start?.call.counted;
    const move: HeadMove = {
      id: run.id,
      epoch: run.epoch,
      after_seq: after.seq,
      despite_cancel: start?.despiteCancel === false ? 0 : 1,
      despite_pause: start?.despitePause === false ? 0 : 1,
      max_calls: start?.maxRate === undefined ? null : start.maxRate - Number(isCounted),
      calls_since: at - MINUTE_MS,
      is_signed: log.signs ? 1 : 0,
      seq: head.seq,
      hash: head.hash,
      lease_until: leaseUntil,
      ended_at: end ? at : null,
      status: end?.status ?? null,
    };
    const anchors = anchorsFor(run.id, head, events);
    const { isWritten } = await connection.writeInBatch(
      anchors.length > 0 ? 'append and anchor' : 'append',
      this,
      {
        move,
        events: rows,
        blobs: blobRows(run.id, blobs),
        anchors,
        caller: run.caller,
        isCounted,
      },
      move.max_calls === null ? [] : [callerLock(run.caller)],
    );
    return isWritten ? { added, head } : undefined;
  }

  async apply(db: Db, batch: Pending[]): Promise<{ isWritten: boolean }[]> {
    const { connection, log } = this.#context;
    const results = batch.map((pending) => ({ pending, isWritten: false }));
    const writing = connection.backend.append(db, countingEachOther(batch)).then((written) => {
      for (const result of results) {
        result.isWritten = written.has(result.pending.move.id);
        if (result.isWritten) transactionOf(db).systemEvents.push(...result.pending.anchors);
      }
    });
    // With no anchor to chain, the commit travels with the batch, and the results are in by its end.
    if (batch.every(({ anchors }) => anchors.length === 0)) await send(db, writing);
    else await Promise.all([writing, log.lockSystem(db)]);
    return results;
  }
}

function staysInRun(change: Change, run: RunRow): boolean {
  if (workOf(change).length > 0) return false;
  if (change.kind === 'append') return !change.refund;
  if (change.kind === 'start_call') return !change.call.day;
  return change.kind === 'end' && run.concurrency_key === null;
}

/** The database counts a caller's calls before it writes any of the batch, so each allows for those ahead. */
function countingEachOther(batch: Pending[]): Append[] {
  const ahead = new Map<string, number>();
  return batch.map((pending) => {
    const { move, caller, isCounted } = pending;
    const calls = ahead.get(caller) ?? 0;
    if (isCounted) ahead.set(caller, calls + 1);
    if (move.max_calls === null || calls === 0) return pending;
    return { ...pending, move: { ...move, max_calls: move.max_calls - calls } };
  });
}
