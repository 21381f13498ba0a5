import type { Logged, RunEvent } from '../../core/events.js';
import { isSamePerson, type Identity } from '../../core/people.js';
import {
  tally,
  type Request,
  type RequestStatus,
  type Requirement,
  type Vote,
} from '../../core/request.js';
import type { RunId } from '../../core/run.js';
import { wakeRun, type StoreContext } from '../context.js';
import { runLock } from '../db/locks.js';
import type { Db, Tables } from '../db/schema.js';
import { onlyRow, statement } from '../db/statement.js';
import { lockRun } from '../log/run-row.js';
import { decidersFor, decidersOf, namesOf } from './deciders.js';

const findRequest = statement((db, { id }: { id: number }) =>
  db.selectFrom('requests').selectAll().where('id', '=', id),
);
const leaveOpen = statement((db, { id, status }: { id: number; status: RequestStatus }) =>
  db.updateTable('requests').set({ status }).where('id', '=', id).where('status', '=', 'open'),
);
const dropDeciders = statement((db, { id }: { id: number }) =>
  db.deleteFrom('deciders').where('request_id', '=', id),
);
const votesOn = statement((db, { id }: { id: number }) =>
  db.selectFrom('votes').select('vote').where('request_id', '=', id),
);
const insertVote = statement((db, vote: Tables['votes']) => db.insertInto('votes').values(vote));
const openRequestsOf = statement((db, { runId }: { runId: RunId }) =>
  db.selectFrom('requests').select('id').where('status', '=', 'open').where('run_id', '=', runId),
);

export async function insertRequest(
  db: Db,
  runId: RunId,
  request: Omit<Request, 'id'>,
): Promise<Request> {
  const { id } = await db
    .insertInto('requests')
    .values({
      run_id: runId,
      status: 'open',
      expires_at: request.expiresAt,
      requirements: JSON.stringify(request.requirements),
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  const { requester } = await db
    .selectFrom('runs')
    .select('requester')
    .where('id', '=', runId)
    .executeTakeFirstOrThrow();
  const deciders = decidersOf(request, requester).map((decider) => ({ decider, request_id: id }));
  await db.insertInto('deciders').values(deciders).execute();
  return { ...request, id: String(id) };
}

/** Approve, reject, expire and cancel all compete for this one transition out of `open`. */
export async function closeRequest(
  db: Db,
  id: string,
  status: RequestStatus,
  at: number,
): Promise<Logged<RunEvent>[]> {
  const { numAffectedRows } = await leaveOpen(db, { id: Number(id), status });
  await dropDeciders(db, { id: Number(id) });
  return numAffectedRows ? [{ type: 'request.closed', id, status, at }] : [];
}

export async function cancelOpenRequests(
  db: Db,
  runId: RunId,
  at: number,
): Promise<Logged<RunEvent>[]> {
  const { rows: open } = await openRequestsOf(db, { runId });
  const events = [];
  for (const { id } of open) events.push(...(await closeRequest(db, String(id), 'cancelled', at)));
  return events;
}

/** Finds requests and records votes. Workers open and expire them through their `Lease`. */
export class RequestStore {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  async runOf(id: string): Promise<RunId | undefined> {
    if (!/^\d{1,15}$/.test(id)) return undefined;
    return (await findRequest(this.#context.connection.db, { id: Number(id) })).rows[0]?.run_id;
  }

  /** Oldest first. */
  async runsWithOpenRequests(): Promise<RunId[]> {
    const rows = await this.#context.connection.db
      .selectFrom('requests')
      .select('run_id')
      .where('status', '=', 'open')
      .orderBy('id')
      .execute();
    return [...new Set(rows.map((row) => row.run_id))];
  }

  /** How many open requests a person has yet to answer, and the oldest of them. */
  async waitingFor(
    person: Identity,
    most: number,
  ): Promise<{ total: number; oldest: { id: string; runId: RunId }[] }> {
    const { anywhere, forOthers } = decidersFor(person);
    const names = namesOf(person);
    const waiting = this.#context.connection.db
      .selectFrom('deciders')
      .innerJoin('requests', 'requests.id', 'deciders.request_id')
      .innerJoin('runs', 'runs.id', 'requests.run_id')
      .select(['requests.id', 'requests.run_id'])
      .distinct()
      .where('decider', 'in', [...anywhere, ...forOthers])
      .where((row) =>
        row('decider', 'in', anywhere).or(row.fn('lower', ['runs.requester']), 'not in', names),
      )
      .where((row) =>
        row.not(
          row.exists(
            row
              .selectFrom('votes')
              .select('person')
              .whereRef('votes.request_id', '=', 'requests.id')
              .where((vote) => vote(vote.fn('lower', ['person']), 'in', names)),
          ),
        ),
      );
    const rows = await this.#context.connection.db
      .selectFrom(waiting.as('waiting'))
      .select(({ fn }) => ['id', 'run_id', fn.countAll<number>().over().as('total')])
      .orderBy('id')
      .limit(most)
      .execute();
    return {
      total: rows[0]?.total ?? 0,
      oldest: rows.map(({ id, run_id: runId }) => ({ id: String(id), runId })),
    };
  }

  /** The vote, the decision that it completes and the run's wake-up are one transaction. */
  async vote(runId: RunId, id: string, vote: Vote): Promise<'counted' | 'repeated' | 'closed'> {
    const { connection, log, clock, signals } = this.#context;
    const count = async (db: Db): Promise<'counted' | 'repeated' | 'closed'> => {
      const [run, found, { rows }] = await Promise.all([
        lockRun(db, runId),
        findRequest(db, { id: Number(id) }),
        votesOn(db, { id: Number(id) }),
      ]);
      const at = clock.now();
      const settle = async (
        status: RequestStatus,
        ...before: Logged<RunEvent>[]
      ): Promise<void> => {
        const closing = status === 'open' ? [] : await closeRequest(db, id, status, at);
        await log.appendToRun(db, run, { events: [...before, ...closing] });
        if (closing.length > 0) await wakeRun(db, this.#context, runId, at);
      };

      const request = onlyRow(found);
      if (request.status !== 'open') return 'closed';
      if (request.expires_at !== null && request.expires_at <= at) {
        await settle('expired');
        return 'closed';
      }
      const earlier = rows.map((row) => JSON.parse(row.vote) as Vote);
      if (earlier.some(({ person }) => isSamePerson(person, vote.person))) return 'repeated';

      await insertVote(db, {
        request_id: request.id,
        person: vote.person.id,
        // Only the log holds the reason, where retention reaches it.
        vote: JSON.stringify({ ...vote, reason: undefined }),
      });
      const requirements = JSON.parse(request.requirements) as Requirement[];
      await settle(tally(requirements, [...earlier, vote]), {
        type: 'request.voted',
        id,
        vote,
        at,
      });
      return 'counted';
    };
    const result = await connection.write(count, [runLock(runId)]);
    signals.emit('wake', runId);
    signals.emit('change', runId);
    return result;
  }
}
