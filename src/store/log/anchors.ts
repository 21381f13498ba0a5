import type { ChainEvent, Logged, RunEvent, SystemEvent } from '../../core/events.js';
import type { RunId } from '../../core/run.js';
import type { Db } from '../db/schema.js';
import { onPostgres } from '../db/statement.js';
import type { Head } from './chain.js';

type Staged = Logged<SystemEvent | ChainEvent>;

/** The system events that vouch for a run's new head, after these events. */
export function anchorsFor(run: RunId, head: Head, events: Logged<RunEvent>[]): Staged[] {
  const [milestone, last] = [events.findLast(needsAnchor), events.at(-1)];
  const anchors: Staged[] = milestone ? [anchor(run, head, milestone.at)] : [];
  if (last?.type === 'run.ended')
    anchors.push({ type: 'run.sealed', run, events: head.seq, head: head.hash, at: last.at });
  return anchors;
}

/** Anchors the runs that were live first, so that no unsigned event lies beyond what is vouched for. */
export async function beginSigning(db: Db, staged: Staged[]): Promise<Staged[]> {
  const at = staged[0]?.at ?? 0;
  const live = await db
    .selectFrom('runs')
    .select(['id', 'head_seq as seq', 'head_hash as hash'])
    .where('ended_at', 'is', null)
    .$if(onPostgres(db), (rows) => rows.forUpdate())
    .execute();
  const justEnded = staged.flatMap((event) =>
    event.type === 'run.sealed' ? [{ id: event.run, seq: event.events, hash: event.head }] : [],
  );
  return [
    ...[...live, ...justEnded].map((run) => anchor(run.id, run, at)),
    { type: 'signing.began', at },
  ];
}

function anchor(run: RunId, { seq, hash }: Head, at: number): Staged {
  return { type: 'run.anchored', run, events: seq, head: hash, at };
}

/** Anchoring every append would double the log's writes, so reads wait for the next anchor. */
function needsAnchor(event: RunEvent): boolean {
  if (event.type === 'call.started') return event.effect === 'write';
  return ['run.requested', 'run.parked', 'run.cancel_requested', 'request.voted'].includes(
    event.type,
  );
}
