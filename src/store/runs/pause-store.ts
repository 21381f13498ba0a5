import type { Pause } from '../../core/pause.js';
import type { RunId } from '../../core/run.js';
import type { StoreContext } from '../context.js';
import type { Db } from '../db/schema.js';
import { statement } from '../db/statement.js';

/** Stands for all skills in the `pauses` table. No skill can be named so. */
export const ALL_SKILLS = '*';

const allPauses = statement((db) => db.selectFrom('pauses').selectAll());
const pausesOfRun = statement((db, { runId }: { runId: RunId }) => {
  const skill = db.selectFrom('runs').select('skill').where('id', '=', runId);
  return db
    .selectFrom('pauses')
    .select('skill')
    .where((row) => row.or([row('skill', '=', ALL_SKILLS), row('skill', '=', skill)]));
});

/** The pause of all skills first, then by name. */
export async function readPauses(db: Db): Promise<Pause[]> {
  const { rows } = await allPauses(db, {});
  return rows
    .toSorted((a, b) => (a.skill < b.skill ? -1 : 1))
    .map(({ skill, actor, actor_name: name, at, reason }) => ({
      skill: skill === ALL_SKILLS ? null : skill,
      by: { id: actor, name: name ?? undefined },
      at,
      reason: reason ?? undefined,
    }));
}

export async function isRunPaused(db: Db, runId: RunId): Promise<boolean> {
  return (await pausesOfRun(db, { runId })).rows.length > 0;
}

/** The pauses in force. features/pauses sets and lifts them. */
export class PauseStore {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  list(): Promise<Pause[]> {
    return readPauses(this.#context.connection.db);
  }
}
