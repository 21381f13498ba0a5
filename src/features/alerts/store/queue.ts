import { sql } from 'kysely';
import { MINUTE_MS } from '../../../core/duration.js';
import type { SystemEvent } from '../../../core/events.js';
import { pauseFor } from '../../../core/pause.js';
import type { Conversation, RunId } from '../../../core/run.js';
import { CRITICAL } from '../../../core/urgency.js';
import type { StoreContext } from '../../../store/context.js';
import { indexable } from '../../../store/db/keys.js';
import type { Db } from '../../../store/db/schema.js';
import { onlyRow, statement } from '../../../store/db/statement.js';
import { readDelivery } from '../../../store/delivery/outbox.js';
import { insertRun, type NewRun } from '../../../store/runs/new-run.js';
import { readPauses } from '../../../store/runs/pause-store.js';
import type { AlertRow, Firing } from './rows.js';
import { updateStorm, stormIn } from './storms.js';

const BATCH = 100;

const waitingSkills = statement((db) =>
  db.selectFrom('alerts').select('skill').distinct().where('waiting', 'is not', null),
);
const countPaced = statement(
  (db, { skill, since, now }: { skill: string; since: number; now: number }) =>
    db
      .selectFrom('alerts')
      .select(({ fn }) => fn.countAll<number>().as('started'))
      .where('skill', '=', skill)
      .where('starts_at', '>', since)
      .where('starts_at', '<=', now)
      .where((row) =>
        row('urgency', '<', sql.lit(CRITICAL)).or('resolved_at', '<=', row.ref('starts_at')),
      ),
);

export interface DueFiring extends Firing {
  continues: boolean;
}

type DropReason = Extract<SystemEvent, { type: 'alert.dropped' }>['as'];

/** Drops an alert that has no run yet. */
export async function dropWaiting(
  db: Db,
  { log, clock }: StoreContext,
  { run_id: run, source, storm }: Pick<AlertRow, 'run_id' | 'source' | 'storm'>,
  as: DropReason,
): Promise<void> {
  const at = clock.now();
  await db.deleteFrom('alerts').where('run_id', '=', run).execute();
  await updateStorm(db, storm, at, as === 'resolved' ? 'resolved' : undefined);
  await log.appendToSystem(db, {
    events: [{ type: 'alert.dropped', run, as, source: source ?? '', at }],
  });
}

/** The alerts that have no run yet. Each skill has a rate limit, which critical alerts bypass. */
export class AlertQueue {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  async skills(): Promise<string[]> {
    return (await waitingSkills(this.#context.connection.db, {})).rows.map(({ skill }) => skill);
  }

  /** The alerts to start now: most severe first, then oldest, resolved last. A pause holds the backlog. */
  async due(skill: string, perMinute: number): Promise<DueFiring[]> {
    const { db } = this.#context.connection;
    const room = await this.#room(db, skill, perMinute);
    const isPaused = !!pauseFor(await readPauses(db), skill);
    const waiting = db
      .selectFrom('alerts')
      .select(['waiting', 'first_run'])
      .where('waiting', 'is not', null)
      .where('skill', '=', skill)
      .$if(isPaused, (rows) => rows.where('storm', 'is', null))
      .orderBy('urgency', 'desc')
      .orderBy('number');
    const firing = waiting.where('resolved_at', 'is', null);
    const critical = await firing.where('urgency', '=', CRITICAL).limit(BATCH).execute();
    const paced =
      room > 0 ? await firing.where('urgency', '<', CRITICAL).limit(room).execute() : [];
    const spare = room - paced.length;
    const over =
      spare > 0 ? await waiting.where('resolved_at', 'is not', null).limit(spare).execute() : [];
    return [...critical, ...paced, ...over].map((row) => ({
      ...(JSON.parse(row.waiting ?? '') as Firing),
      continues: row.first_run !== null,
    }));
  }

  /** Does nothing if the alert has changed or already started. Throws when the run queue is full. */
  async start(firing: Firing, run: NewRun, perMinute: number): Promise<void> {
    const { connection, clock, signals } = this.#context;
    await connection.write(async (db) => {
      const row = await stillWaiting(db, firing);
      if (!row) return;
      const isUrgent = row.urgency === CRITICAL && row.resolved_at === null;
      if (!isUrgent && (await this.#room(db, row.skill, perMinute)) <= 0) return;
      const thread = row.first_run && (await threadOfRun(db, row.first_run));
      const requested = { ...run.requested, ...(thread && { conversation: thread }) };
      const id = await insertRun(db, this.#context, { ...run, requested });
      if (id !== run.id) return dropWaiting(db, this.#context, row, 'duplicate');
      await db
        .updateTable('alerts')
        .set({ waiting: null, storm: null, starts_at: clock.now() })
        .where('run_id', '=', id)
        .execute();
      await updateStorm(db, row.storm, clock.now(), 'started');
    });
    for (const signal of ['wake', 'change'] as const) signals.emit(signal, run.id);
  }

  /** Drops an alert that no trigger of its skill matches any more. */
  async drop(firing: Firing): Promise<void> {
    await this.#context.connection.write(async (db) => {
      const row = await stillWaiting(db, firing);
      if (row) await dropWaiting(db, this.#context, row, 'unmatched');
    });
  }

  /** At the rate limit, moves waiting alerts to a storm's backlog and drops the resolved ones. */
  async holdRest(skill: string, perMinute: number): Promise<void> {
    const { connection, clock } = this.#context;
    if ((await unheld(connection.db, skill)).length === 0) return;
    await connection.write(async (db) => {
      if ((await this.#room(db, skill, perMinute)) > 0) return;
      const storms = new Map<string | null, string>();
      for (const row of await unheld(db, skill)) {
        const storm = storms.get(row.channel) ?? (await stormIn(db, row.channel, clock.now()));
        storms.set(row.channel, storm);
        await (row.resolved_at === null
          ? db.updateTable('alerts').set({ storm }).where('run_id', '=', row.run_id).execute()
          : dropWaiting(db, this.#context, { ...row, storm }, 'resolved'));
      }
    });
  }

  /** Drops a missing or withheld skill's alerts that last fired before `since`. */
  async dropStale(skill: string, since: number): Promise<void> {
    const { connection } = this.#context;
    const silent = (db: Db): Promise<AlertRow[]> =>
      db
        .selectFrom('alerts')
        .selectAll()
        .where('waiting', 'is not', null)
        .where('skill', '=', skill)
        .where('last_at', '<', since)
        .execute();
    if ((await silent(connection.db)).length === 0) return;
    await connection.write(async (db) => {
      for (const row of await silent(db)) await dropWaiting(db, this.#context, row, 'unmatched');
    });
  }

  async #room(db: Db, skill: string, perMinute: number): Promise<number> {
    const now = this.#context.clock.now();
    return (
      perMinute - onlyRow(await countPaced(db, { skill, since: now - MINUTE_MS, now })).started
    );
  }
}

function stillWaiting(db: Db, { runId, source }: Firing): Promise<AlertRow | undefined> {
  return db
    .selectFrom('alerts')
    .selectAll()
    .where('run_id', '=', runId)
    .where('source', '=', indexable(source))
    .where('waiting', 'is not', null)
    .executeTakeFirst();
}

function unheld(
  db: Db,
  skill: string,
): Promise<Pick<AlertRow, 'run_id' | 'source' | 'channel' | 'resolved_at'>[]> {
  return db
    .selectFrom('alerts')
    .select(['run_id', 'source', 'channel', 'resolved_at'])
    .where('waiting', 'is not', null)
    .where('storm', 'is', null)
    .where('skill', '=', skill)
    .where((row) => row('urgency', '<', CRITICAL).or('resolved_at', 'is not', null))
    .execute();
}

async function threadOfRun(db: Db, runId: RunId): Promise<Conversation | undefined> {
  const status = await readDelivery(db, runId, 'status');
  if (status?.status !== 'sent' || !status.channel) return undefined;
  return { channel: status.channel, thread: status.thread ?? status.id };
}
