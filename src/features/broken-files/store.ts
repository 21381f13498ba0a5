import type { RunRequested } from '../../core/events.js';
import type { StoreContext } from '../../store/context.js';
import { Blobs } from '../../store/log/blobs.js';

declare module '../../store/db/schema.js' {
  interface Tables {
    /** Each skill file's last version with no errors. */
    good_skills: { file: string; source: string };
  }
}

/** A skill's last version that had no errors, as JSON, by its file's path in the project. */
export type GoodSkills = Map<string, string>;

/** Keeps the last good version of each skill through a restart. */
export class GoodSkillStore {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  async all(): Promise<GoodSkills> {
    const rows = await this.#context.connection.db.selectFrom('good_skills').selectAll().execute();
    return new Map(rows.map(({ file, source }) => [file, source]));
  }

  /** Stores these skills, and deletes all others. */
  async replace(skills: GoodSkills): Promise<void> {
    await this.#context.connection.write(async (db) => {
      const missing = new Map(skills);
      for (const { file, source } of await db.selectFrom('good_skills').selectAll().execute()) {
        if (skills.get(file) === source) missing.delete(file);
        else await db.deleteFrom('good_skills').where('file', '=', file).execute();
      }
      for (const [file, source] of missing)
        await db.insertInto('good_skills').values({ file, source }).execute();
    });
  }

  /** The source that the skill's latest run pinned, unless the skill was deleted since. Skips dry runs, which may be of drafts. */
  async lastPinned<Source>(skill: string): Promise<Source | undefined> {
    const { db } = this.#context.connection;
    const row = await db
      .selectFrom('runs')
      .innerJoin('known_skills', 'known_skills.skill', 'runs.skill')
      .innerJoin('events', (join) => join.onRef('stream', '=', 'runs.id').on('seq', '=', 1))
      .select('data')
      .where('runs.skill', '=', skill)
      .whereRef('requested_at', '>=', 'since')
      .where('data', 'not like', '%"dryRun":true%')
      .orderBy('number', 'desc')
      .limit(1)
      .executeTakeFirst();
    return row && new Blobs(db).json<Source>((JSON.parse(row.data) as RunRequested).skill.hash);
  }
}
