// What a worker can record beside its events, and the checks that each makes in its transaction.
import type { CallStarted, Logged, RunEvent } from '../../core/events.js';
import type { Micros } from '../../core/money.js';
import type { Request, RequestStatus } from '../../core/request.js';
import type { RunId } from '../../core/run.js';
import { wakeRun, type StoreContext, type Work } from '../context.js';
import { callerLock, concurrencyLock, DAILY_SPEND, runLock, SHARED } from '../db/locks.js';
import type { Db } from '../db/schema.js';
import { onlyRow, statement } from '../db/statement.js';
import { send } from '../db/transaction.js';
import { postKey, recallPosts, wasPosted } from '../delivery/outbox.js';
import type { RunRow } from '../log/run-row.js';
import { callsLastMinute } from '../runs/call-count.js';
import { runsWithKey, wakeThoseBehind } from '../runs/concurrency.js';
import { addSpend, spentOn } from '../runs/daily-spend.js';
import { isRunPaused } from '../runs/pause-store.js';
import { cancelOpenRequests, closeRequest, insertRequest } from '../runs/request-store.js';

const dropLease = statement((db, { id }: { id: RunId }) =>
  db
    .updateTable('runs')
    .set({ lease_owner: null, lease_until: null })
    .where('id', '=', id)
    .returning('wake_at'),
);
const endRun = statement((db, { id, at }: { id: RunId; at: number }) =>
  db
    .updateTable('runs')
    .set({ ended_at: at, wake_at: null, lease_owner: null, lease_until: null })
    .where('id', '=', id),
);

type EventOf<Type> = Extract<RunEvent, { type: Type }>;

/** A feature's say on a call: more fields for its event, or why its step is to be skipped. */
export type StartVerdict = { fields: Partial<CallStarted> } | { skip: string };

export interface StartCall {
  kind: 'start_call';
  call: CallStarted;
  dailyBudget: Micros;
  despiteCancel: boolean;
  despitePause: boolean;
  /** The most calls in the last minute, with this one, at which the policies' decision holds. */
  maxRate?: number;
  work: Work<StartVerdict>[];
}

export type Change =
  | { kind: 'append'; refund?: { day: string; micros: Micros } }
  | StartCall
  | { kind: 'open_request'; request: Omit<Request, 'id'>; despiteCancel: boolean }
  | { kind: 'close_request'; id: string; status: RequestStatus }
  /** `keys` are the calls that may have queued a post. */
  | { kind: 'recall_posts'; keys: string[] }
  | { kind: 'conclude'; event: EventOf<'run.concluded'> }
  | { kind: 'park'; event: EventOf<'run.parked'> }
  | { kind: 'end'; event: EventOf<'run.ended'>; work?: Work[] };

export interface Committed {
  /** The events that the change itself added. */
  added: Logged<RunEvent>[];
  refusal?: 'cancelled' | 'paused' | 'daily_budget' | 'rate_has_risen';
  /** Why a feature has the call's step skipped. */
  skip?: string;
}

export function workOf(change: Change): Work<unknown>[] {
  return ('work' in change && change.work) || [];
}

/** What the change touches beyond its own run, with the busiest first. */
export function locksOf(change: Change, run: RunRow): string[] {
  const { kind } = change;
  const key = run.concurrency_key;
  const locks = [
    (workOf(change).length > 0 || kind === 'recall_posts') && SHARED,
    kind === 'park' && change.event.paused && SHARED,
    kind === 'append' && change.refund && DAILY_SPEND,
    kind === 'start_call' && change.call.day && DAILY_SPEND,
    (kind === 'park' || kind === 'end') && key !== null && concurrencyLock(key),
    runLock(run.id),
    kind === 'start_call' && change.maxRate !== undefined && callerLock(run.caller),
  ];
  return locks.filter((name) => typeof name === 'string');
}

/** Makes the change to a run whose row is locked, or says why not. The caller appends the added events. */
export async function makeChange(
  db: Db,
  context: StoreContext,
  run: RunRow,
  change: Change,
): Promise<Committed> {
  const at = context.clock.now();
  if ('despiteCancel' in change && !change.despiteCancel && run.cancelled)
    return { added: [], refusal: 'cancelled' };
  switch (change.kind) {
    case 'append':
      if (change.refund) await addSpend(db, change.refund.day, -change.refund.micros);
      return { added: [] };
    case 'start_call':
      return startCall(db, context, run, change, at);
    case 'open_request': {
      const request = await insertRequest(db, run.id, change.request);
      return { added: [{ type: 'request.opened', request, at }] };
    }
    case 'close_request':
      return { added: await closeRequest(db, change.id, change.status, at) };
    case 'recall_posts': {
      const deliveries = await recallPosts(db, run.id);
      const added = change.keys.flatMap((key) => {
        const sent = wasPosted(deliveries.find((delivery) => delivery.key === postKey(key)));
        return sent === undefined ? [] : [{ type: 'post.settled', key, sent, at } as const];
      });
      return { added };
    }
    case 'park':
      await park(db, context, run, change.event, at);
      return { added: [{ ...change.event, at }] };
    case 'conclude':
    case 'end': {
      const closings = await cancelOpenRequests(db, run.id, at);
      if (change.kind === 'end') await end(db, context, run, change.work ?? [], at);
      return { added: [...closings, { ...change.event, at }] };
    }
  }
}

async function startCall(
  db: Db,
  context: StoreContext,
  run: RunRow,
  { call, despitePause, maxRate, dailyBudget, work }: StartCall,
  at: number,
): Promise<Committed> {
  if (!despitePause && (await isRunPaused(db, run.id))) return { added: [], refusal: 'paused' };
  if (
    maxRate !== undefined &&
    (await callsLastMinute(db, run.caller, at)) + Number(call.counted) > maxRate
  )
    return { added: [], refusal: 'rate_has_risen' };
  const { day, reserved } = call;
  if (day) {
    if ((await spentOn(db, day)) + reserved > dailyBudget)
      return { added: [], refusal: 'daily_budget' };
    await addSpend(db, day, reserved);
  }
  const started = { ...call, at };
  for (const one of work) {
    const verdict = await one.apply(db, context);
    if ('skip' in verdict) return { added: [], skip: verdict.skip };
    Object.assign(started, verdict.fields);
  }
  return { added: [started] };
}

async function park(
  db: Db,
  context: StoreContext,
  { id, concurrency_key: key }: RunRow,
  { status, until, paused }: EventOf<'run.parked'>,
  at: number,
): Promise<void> {
  // A wake that came while the worker had the run is announced again, since nobody could act on it.
  const { wake_at: wokenAt } = onlyRow(await dropLease(db, { id }));
  // A resume does not wake a run that a worker holds, so the run looks for itself.
  const resumedAt = paused && !(await isRunPaused(db, id)) ? at : null;
  const wakeAt = Math.min(wokenAt ?? Infinity, until ?? Infinity, resumedAt ?? Infinity);
  if (wakeAt < Infinity) await wakeRun(db, context, id, wakeAt);
  if (status === 'waiting_approval' && key !== null) await wakeThoseBehind(db, context, key, id);
}

async function end(
  db: Db,
  context: StoreContext,
  { id, concurrency_key: key }: RunRow,
  work: Work[],
  at: number,
): Promise<void> {
  await send(db, endRun(db, { id, at }));
  const [next] = key === null ? [] : await runsWithKey(db, key, 1);
  if (next) await wakeRun(db, context, next, at);
  for (const one of work) await one.apply(db, context);
}
