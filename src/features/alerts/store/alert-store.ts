import { DAY_MS } from '../../../core/duration.js';
import { pauseFor } from '../../../core/pause.js';
import type { RunId } from '../../../core/run.js';
import type { StoreContext } from '../../../store/context.js';
import { indexable } from '../../../store/db/keys.js';
import { insertRun, type NewRun } from '../../../store/runs/new-run.js';
import { readPauses } from '../../../store/runs/pause-store.js';
import { REMEMBER_MS, takeFromInbox, type InboxEntry } from './inbox.js';
import { Intake, type MatchedEntry } from './intake.js';

export interface AutomaticFix {
  target: string;
  max: number;
  perMs: number;
  run: NewRun;
  /** Started instead of `run` when the target has reached its cap. */
  capped: NewRun;
}

/** Takes entries from the inbox and applies them, in one transaction. */
export class AlertStore {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  async apply(matched: MatchedEntry[]): Promise<void> {
    const { connection, signals } = this.#context;
    const changed = await connection.write(async (db) => {
      const intake = new Intake(db, this.#context);
      for (const { entry, parts } of matched) {
        if (!(await takeFromInbox(db, entry.id))) continue;
        for (const part of parts) await intake.apply(entry, part);
      }
      return intake.changed;
    });
    for (const runId of changed) signals.emit('change', runId);
  }

  async startFixes(entry: InboxEntry, fixes: AutomaticFix[]): Promise<void> {
    const { connection, clock, signals } = this.#context;
    const runs = await connection.write(async (db) => {
      if (!(await takeFromInbox(db, entry.id))) return [];
      const now = clock.now();
      const pauses = await readPauses(db);
      const started: RunId[] = [];
      for (const { target, max, perMs, run, capped } of fixes) {
        const recent = await db
          .selectFrom('automatic_fixes')
          .select('at')
          .where('target', '=', indexable(target))
          .where('at', '>', now - perMs)
          .execute();
        const id = await insertRun(db, this.#context, recent.length < max ? run : capped);
        // A run that a pause refused does not count against the cap.
        if (id === run.id && !pauseFor(pauses, run.requested.skill.name))
          await db
            .insertInto('automatic_fixes')
            .values({ run_id: id, target: indexable(target), at: now })
            .execute();
        started.push(id);
      }
      return started;
    });
    for (const runId of runs)
      for (const signal of ['wake', 'change'] as const) signals.emit(signal, runId);
  }

  /** Deletes old storms, and the old records that put late messages in order. */
  async deleteOld(): Promise<void> {
    const { connection, clock } = this.#context;
    const now = clock.now();
    await connection.write(async (db) => {
      await db
        .updateTable('alerts')
        .set({ last_firing: null })
        .where('last_firing', 'is not', null)
        .where('last_at', '<', now - DAY_MS)
        .execute();
      const before = now - REMEMBER_MS;
      await db.deleteFrom('resolves').where('received_at', '<', before).execute();
      const over = db.selectFrom('storms').select('id').where('changed_at', '<', before);
      await db.deleteFrom('messages').where('run_id', 'in', over).execute();
      await db.deleteFrom('storms').where('changed_at', '<', before).execute();
    });
  }
}
