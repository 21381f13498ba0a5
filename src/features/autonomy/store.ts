import { sql } from 'kysely';
import type { Evidence, Promotion, StepVersion } from '../../core/autonomy.js';
import type { Logged, SystemEvent } from '../../core/events.js';
import type { RunId } from '../../core/run.js';
import type { StoreContext } from '../../store/context.js';
import type { Db } from '../../store/db/schema.js';
import { statement } from '../../store/db/statement.js';
import { readEvent } from '../../store/log/event-text.js';

declare module '../../store/db/schema.js' {
  interface Tables {
    step_evidence: Promotion & Evidence;
    promotions: Promotion;
  }
}

const addEvidence = statement((db, record: StepRecord) =>
  db
    .insertInto('step_evidence')
    .values(record)
    .onConflict((conflict) =>
      conflict.columns(['skill', 'step', 'hash', 'level']).doUpdateSet((row) => ({
        decisions: row('step_evidence.decisions', '+', record.decisions),
        approvals: row('step_evidence.approvals', '+', record.approvals),
        revisions: row('step_evidence.revisions', '+', record.revisions),
        failures: row('step_evidence.failures', '+', record.failures),
        waivable: row('step_evidence.waivable', '+', record.waivable),
      })),
    ),
);
const promotionsOf = statement((db, { skill }: { skill: string }) =>
  db.selectFrom('promotions').selectAll().where('skill', '=', skill),
);

type Changed = Extract<SystemEvent, { type: 'autonomy.changed' }>;

/** Evidence for one version of a step at one level. */
export type StepRecord = Promotion & Evidence;

/** Runs in the transaction that ends the run, so that a failure and its demotion commit together. */
export async function recordSteps(
  db: Db,
  context: StoreContext,
  run: RunId,
  records: StepRecord[],
): Promise<void> {
  for (const record of records) {
    await addEvidence(db, record);
    if (record.failures > 0) await demote(db, context, record, { reason: `Run ${run} failed.` });
  }
}

/** Deletes a step's promotion and its evidence. Returns false if it was not promoted. */
async function demote(
  db: Db,
  { log, clock }: StoreContext,
  { skill, step, hash }: StepVersion,
  why: Pick<Changed, 'reason' | 'by'>,
): Promise<boolean> {
  const { numDeletedRows } = await db
    .deleteFrom('promotions')
    .where('skill', '=', skill)
    .where('step', '=', step)
    .where('hash', '=', hash)
    .executeTakeFirstOrThrow();
  if (numDeletedRows === 0n) return false;
  await db
    .deleteFrom('step_evidence')
    .where('skill', '=', skill)
    .where('step', '=', step)
    .where('hash', '=', hash)
    .execute();
  await log.appendToSystem(db, {
    events: [{ type: 'autonomy.changed', skill, step, hash, level: null, ...why, at: clock.now() }],
  });
  return true;
}

/** Running totals of people's decisions on each step, and the promotions in force. */
export class AutonomyStore {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  async promotions(skill?: string): Promise<Promotion[]> {
    const { db } = this.#context.connection;
    if (skill === undefined) return db.selectFrom('promotions').selectAll().execute();
    return (await promotionsOf(db, { skill })).rows;
  }

  /** Copies promotions into a replay's scratch store. */
  async adopt(promotions: Promotion[]): Promise<void> {
    await this.#context.connection.write(async (db) => {
      for (const promotion of promotions)
        await db.insertInto('promotions').values(promotion).execute();
    });
  }

  evidence(): Promise<StepRecord[]> {
    return this.#context.connection.db.selectFrom('step_evidence').selectAll().execute();
  }

  /** Returns false if a demotion wiped the evidence that the admin saw, or the step is already promoted. */
  promote(
    from: StepRecord,
    level: Promotion['level'],
    by: NonNullable<Changed['by']>,
  ): Promise<boolean> {
    const { connection, log, clock } = this.#context;
    const { skill, step, hash, level: earlier } = from;
    const { decisions, approvals, revisions, failures, waivable } = from;
    const evidence = { decisions, approvals, revisions, failures, waivable };
    return connection.write(async (db) => {
      const still = await db
        .selectFrom('step_evidence')
        .select('decisions')
        .where((row) => row.and({ skill, step, hash, level: earlier }))
        .executeTakeFirst();
      if (!still || still.decisions < evidence.decisions) return false;
      const moved = await db
        .insertInto('promotions')
        .values({ skill, step, hash, level })
        .onConflict((conflict) =>
          conflict
            .columns(['skill', 'step', 'hash'])
            .doUpdateSet({ level })
            .where('promotions.level', '=', earlier),
        )
        .returning('level')
        .executeTakeFirst();
      if (moved)
        await log.appendToSystem(db, {
          events: [
            { type: 'autonomy.changed', skill, step, hash, level, by, evidence, at: clock.now() },
          ],
        });
      return !!moved;
    });
  }

  demote(version: StepVersion, why: Pick<Changed, 'reason' | 'by'>): Promise<boolean> {
    return this.#context.connection.write((db) => demote(db, this.#context, version, why));
  }

  /** Newest first. */
  async changes(limit: number): Promise<Logged<Changed>[]> {
    const rows = await this.#context.connection.db
      .selectFrom('events')
      .select(['at', 'type', 'data', 'free_text'])
      .where('type', '=', sql.lit('autonomy.changed'))
      .orderBy('seq', 'desc')
      .limit(limit)
      .execute();
    return rows.map(readEvent<Changed>);
  }
}
