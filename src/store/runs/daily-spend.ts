import type { Micros } from '../../core/money.js';
import type { Db } from '../db/schema.js';

export async function spentOn(db: Db, day: string): Promise<Micros> {
  const row = await db
    .selectFrom('daily_spend')
    .select('micros')
    .where('day', '=', day)
    .executeTakeFirst();
  return row?.micros ?? 0;
}

/** A negative amount gives back the unused part of a reservation. */
export async function addSpend(db: Db, day: string, micros: Micros): Promise<void> {
  await db
    .insertInto('daily_spend')
    .values({ day, micros })
    .onConflict((conflict) =>
      conflict
        .column('day')
        .doUpdateSet((row) => ({ micros: row('daily_spend.micros', '+', micros) })),
    )
    .execute();
}
