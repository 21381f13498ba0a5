import type { PauseChanged } from '../core/events.js';
import type { Pause } from '../core/pause.js';
import type { Actor } from '../core/people.js';
import { liveStatuses, type RunId } from '../core/run.js';
import { wakeRun, type StoreContext } from './context.js';
import type { Db } from './schema.js';
import { statement } from './statement.js';

type Change = Omit<PauseChanged, 'type' | 'skill'>;

const ALL = '*';
const MINUTE_MS = 60_000;

const allPauses = statement((db) => db.selectFrom('pauses').selectAll());
const pausesOfRun = statement((db, { runId }: { runId: RunId }) => {
  const skill = db.selectFrom('runs').select('skill').where('id', '=', runId);
  return db
    .selectFrom('pauses')
    .select('skill')
    .where((row) => row.or([row('skill', '=', ALL), row('skill', '=', skill)]));
});

/** The pause of all skills first, then by name. */
export async function readPauses(db: Db): Promise<Pause[]> {
  const { rows } = await allPauses(db, {});
  return rows
    .toSorted((a, b) => (a.skill < b.skill ? -1 : 1))
    .map(({ skill, actor, actor_name: name, at, reason }) => ({
      skill: skill === ALL ? null : skill,
      by: { id: actor, name: name ?? undefined },
      at,
      reason: reason ?? undefined,
    }));
}

export async function isRunPaused(db: Db, runId: RunId): Promise<boolean> {
  return (await pausesOfRun(db, { runId })).rows.length > 0;
}

/** The switch. Making a run and starting a call read it in their own transactions, so it holds in every process at once. */
export class PauseStore {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  list(): Promise<Pause[]> {
    return readPauses(this.#context.connection.db);
  }

  /** False when that very pause is in force already. */
  pause({ skill, by, reason }: Omit<Pause, 'at'>, via: Actor['via']): Promise<boolean> {
    return this.#switch(skill, async (db, at) => {
      const added = await db
        .insertInto('pauses')
        .values({ skill: skill ?? ALL, actor: by.id, actor_name: by.name, at, reason })
        .onConflict((conflict) => conflict.doNothing())
        .returning('skill')
        .executeTakeFirst();
      return added && { paused: true, by: { id: by.id, via }, name: by.name, reason };
    });
  }

  /** False when there is no such pause. Triggered runs go on at `perMinute` a skill. */
  resume(
    { skill, by, reason }: Omit<Pause, 'at'>,
    via: Actor['via'],
    perMinute: number,
  ): Promise<boolean> {
    return this.#switch(skill, async (db, at) => {
      const lifted = (await readPauses(db)).find((pause) => pause.skill === skill);
      if (!lifted) return undefined;
      await db
        .deleteFrom('pauses')
        .where('skill', '=', skill ?? ALL)
        .execute();
      await endCooldowns(db, skill, lifted.at, at);
      await release(db, this.#context, skill, at, perMinute);
      return { paused: false, by: { id: by.id, via }, name: by.name, reason };
    });
  }

  /** How many unfinished runs each skill has. */
  async unfinishedRuns(): Promise<Map<string, number>> {
    const rows = await this.#context.connection.db
      .selectFrom('runs')
      .select(({ fn }) => ['skill', fn.countAll<number>().as('runs')])
      .where('status', 'in', liveStatuses)
      .groupBy('skill')
      .execute();
    return new Map(rows.map(({ skill, runs }) => [skill, runs]));
  }

  /** The change, its record and the redrawing of the runs that it touches are one transaction. */
  async #switch(
    skill: Pause['skill'],
    change: (db: Db, at: number) => Promise<Change | undefined>,
  ): Promise<boolean> {
    const { connection, log, clock, signals } = this.#context;
    const touched = await connection.write(async (db) => {
      const at = clock.now();
      const made = await change(db, at);
      if (!made) return undefined;
      await log.appendToSystem(db, { events: [{ type: 'pause.changed', skill, ...made, at }] });
      return db
        .updateTable('runs')
        .set((run) => ({ revision: run('revision', '+', 1), stale: run.ref('in_slack') }))
        .where('status', 'in', liveStatuses)
        .$if(skill !== null, (runs) => runs.where('skill', '=', skill))
        .returning('id')
        .execute();
    });
    for (const { id } of touched ?? [])
      for (const signal of ['wake', 'change'] as const) signals.emit(signal, id);
    return touched !== undefined;
  }
}

/** An alert that was turned away has had no response, so its next repeat must start one. */
async function endCooldowns(
  db: Db,
  skill: Pause['skill'],
  pausedAt: number,
  at: number,
): Promise<void> {
  await db
    .updateTable('alerts')
    .set({ joins_until: at })
    .where('joins_until', '>', at)
    .$if(skill !== null, (alerts) => alerts.where('skill', '=', skill))
    .where((alert) =>
      alert.exists(
        alert
          .selectFrom('runs')
          .select('id')
          .whereRef('runs.id', '=', 'alerts.run_id')
          .where('requested_at', '>=', pausedAt),
      ),
    )
    .execute();
}

/** Wakes the runs that are queued, the most urgent first. One that a worker holds looks for itself as it parks. */
async function release(
  db: Db,
  context: StoreContext,
  skill: Pause['skill'],
  at: number,
  perMinute: number,
): Promise<void> {
  const queued = await db
    .selectFrom('runs')
    .select(['id', 'skill', 'caller', 'wake_at'])
    .where('status', '=', 'queued')
    .where('cancelled', '=', 0)
    .where('lease_until', 'is', null)
    .$if(skill !== null, (runs) => runs.where('skill', '=', skill))
    .orderBy('priority', 'desc')
    .orderBy('number')
    .execute();
  const triggered = new Map<string, number>();
  for (const run of queued) {
    // A triggered run is its own caller.
    const ahead = run.caller === run.id ? (triggered.get(run.skill) ?? 0) : undefined;
    if (ahead !== undefined) triggered.set(run.skill, ahead + 1);
    const turn = at + Math.floor((ahead ?? 0) / perMinute) * MINUTE_MS;
    const wakeAt = Math.max(turn, run.wake_at ?? at);
    await db.updateTable('runs').set({ wake_at: wakeAt }).where('id', '=', run.id).execute();
    // It takes the turn of an alert in the backlog.
    await db
      .updateTable('alerts')
      .set({ starts_at: wakeAt })
      .where('run_id', '=', run.id)
      .execute();
    await wakeRun(db, context, run.id, wakeAt);
  }
}
