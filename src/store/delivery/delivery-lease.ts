import type { Holder } from '../db/fence.js';
import type { Db } from '../db/schema.js';

const NAME = 'delivery';

/** False while another holds the right to deliver to Slack. */
export async function takeDelivery(
  db: Db,
  { owner, forMs }: Holder,
  now: number,
): Promise<boolean> {
  const until = now + forMs;
  const held = await db
    .insertInto('leases')
    .values({ name: NAME, owner, until })
    .onConflict((conflict) =>
      conflict.column('name').doUpdateSet({ owner, until }).where('leases.until', '<=', now),
    )
    .returning('owner')
    .executeTakeFirst();
  return held !== undefined;
}

/** False once another process has held the delivery lease, even if it has since released it. */
export async function keepDelivery(
  db: Db,
  { owner, forMs }: Holder,
  now: number,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('leases')
    .set({ until: now + forMs })
    .where('name', '=', NAME)
    .where('owner', '=', owner)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}
