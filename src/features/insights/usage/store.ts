import type { Micros } from '../../../core/money.js';
import type { StoreContext } from '../../../store/context.js';
import { spentOn } from '../../../store/runs/daily-spend.js';
import { callsIn, runsIn, type Facts, type Selection } from './facts.js';

export interface FailingStep {
  skill: string;
  step: string;
  count: number;
}

export interface SkillUse {
  skill: string;
  /** When the skill was last added to the catalog. */
  presentSince: number;
  lastRunAt: number | null;
}

/** Reads the tables that `indexer.ts` builds, and records when each skill was added. */
export class UsageStore {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  /** The day's spend, including the reservations of calls under way. */
  spentOn(day: string): Promise<Micros> {
    return spentOn(this.#context.connection.db, day);
  }

  async facts(selection: Selection): Promise<Facts> {
    const db = await this.#context.indexes.caughtUp();
    return { runs: await runsIn(db, selection), calls: await callsIn(db, selection) };
  }

  async hasRun(skill: string): Promise<boolean> {
    const db = await this.#context.indexes.caughtUp();
    const runs = db.selectFrom('run_usage').select('run_id');
    return !!(await runs.where('skill', '=', skill).limit(1).executeTakeFirst());
  }

  /** Most failures first. */
  async failingSteps(since: number, limit: number): Promise<FailingStep[]> {
    const db = await this.#context.indexes.caughtUp();
    return db
      .selectFrom('step_failures')
      .innerJoin('run_usage', 'run_usage.run_id', 'step_failures.run_id')
      .select(({ fn }) => ['skill', 'step', fn.countAll<number>().as('count')])
      .where('step_failures.at', '>=', since)
      .where('kind', '=', 'run')
      .groupBy(['skill', 'step'])
      .orderBy('count', 'desc')
      .orderBy('skill')
      .orderBy('step')
      .limit(limit)
      .execute();
  }

  async skillUse(): Promise<SkillUse[]> {
    const db = await this.#context.indexes.caughtUp();
    return db
      .selectFrom('known_skills')
      .select((known) => [
        'skill',
        'since as presentSince',
        known
          .selectFrom('run_usage')
          .select(({ fn }) => fn.max('at').as('at'))
          .whereRef('run_usage.skill', '=', 'known_skills.skill')
          .where('kind', '=', 'run')
          .as('lastRunAt'),
      ])
      .execute();
  }

  /** Records new skills and forgets removed ones, so that a skill that returns counts as new. */
  async recordSkills(present: string[]): Promise<void> {
    const { connection, clock } = this.#context;
    await connection.write(async (db) => {
      const rows = await db.selectFrom('known_skills').select('skill').execute();
      const known = new Set(rows.map(({ skill }) => skill));
      for (const skill of new Set(present)) {
        if (!known.delete(skill))
          await db.insertInto('known_skills').values({ skill, since: clock.now() }).execute();
      }
      for (const gone of known)
        await db.deleteFrom('known_skills').where('skill', '=', gone).execute();
    });
  }
}
