import { MINUTE_MS } from '../../core/duration.js';
import type { PauseChanged } from '../../core/events.js';
import type { Pause } from '../../core/pause.js';
import type { Actor } from '../../core/people.js';
import { liveStatuses } from '../../core/run.js';
import { wakeRun, type StoreContext } from '../../store/context.js';
import type { Db } from '../../store/db/schema.js';
import { ALL_SKILLS, readPauses } from '../../store/runs/pause-store.js';
import { endCooldowns, takeTurn } from '../alerts/store/resume.js';

type Change = Omit<PauseChanged, 'type' | 'skill'>;

/** Sets and lifts pauses. Transactions that create a run or start a call read them, in every process. */
export class PauseSwitch {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  /** Returns false if this pause is already in force. */
  pause({ skill, by, reason }: Omit<Pause, 'at'>, via: Actor['via']): Promise<boolean> {
    return this.#switch(skill, async (db, at) => {
      const added = await db
        .insertInto('pauses')
        .values({ skill: skill ?? ALL_SKILLS, actor: by.id, actor_name: by.name, at, reason })
        .onConflict((conflict) => conflict.doNothing())
        .returning('skill')
        .executeTakeFirst();
      return added && { paused: true, by: { id: by.id, via }, name: by.name, reason };
    });
  }

  /** Returns false if there is no such pause. Triggered runs resume at `perMinute` for each skill. */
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
        .where('skill', '=', skill ?? ALL_SKILLS)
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

  /** Applies a change, logs it and marks the affected runs for redrawing, in one transaction. */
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

/** Wakes queued runs, the most urgent first. A leased run checks the pauses itself when it parks. */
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
    await takeTurn(db, run.id, wakeAt);
    await wakeRun(db, context, run.id, wakeAt);
  }
}
