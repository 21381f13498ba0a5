import type { RunEvent } from '../core/events.js';
import type { Hash } from '../core/hash.js';
import type { RunId } from '../core/run.js';
import type { Head } from './chain.js';
import type { Db } from './schema.js';

/** What the log says of itself in the system stream, for verification alone. */
export type ChainEvent =
  /** How far a live run had come, so that neither it nor its tail can go unnoticed. */
  | { type: 'run.anchored'; run: RunId; events: number; head: Hash }
  /** It vouches for the log as it stood. Whatever is written later must be signed. */
  | { type: 'signing.began' };

export function anchor(run: RunId, { seq, hash }: Head): ChainEvent {
  return { type: 'run.anchored', run, events: seq, head: hash };
}

/** Anchoring every append would double the log's writes, so reads wait for the next anchor. */
export function needsAnchor(event: RunEvent): boolean {
  if (event.type === 'call.started') return event.effect === 'write';
  return ['run.requested', 'run.parked', 'run.cancel_requested', 'request.voted'].includes(
    event.type,
  );
}

/** Live runs are anchored first, so that no unsigned event lies beyond what is vouched for. */
export async function beginSigning(db: Db): Promise<ChainEvent[]> {
  const live = await db
    .selectFrom('runs')
    .select(['id', 'head_seq as seq', 'head_hash as hash'])
    .where('ended_at', 'is', null)
    .execute();
  return [...live.map((run) => anchor(run.id, run)), { type: 'signing.began' }];
}
