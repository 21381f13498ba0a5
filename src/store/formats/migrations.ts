import { SkillrailError } from '../../core/errors.js';
import type { Db } from '../db/schema.js';
import { createTables } from './1.js';
import { toFormat2 } from './2.js';
import { toFormat3 } from './3.js';
import { toFormat4 } from './4.js';
import { toFormat5 } from './5.js';
import { primary } from './columns.js';

/** The format version is the number of these that have run. Append; never edit a released one. */
const migrations: ((db: Db) => Promise<void>)[] = [
  createTables,
  toFormat2,
  toFormat3,
  toFormat4,
  toFormat5,
];

export const CURRENT_FORMAT = migrations.length;

/** Call inside a write transaction, so that two processes never both migrate. */
export function migrate(db: Db): Promise<void> {
  return migrateTo(db, CURRENT_FORMAT);
}

export async function migrateTo(db: Db, format: number): Promise<void> {
  await db.schema
    .createTable('schema_version')
    .ifNotExists()
    .addColumn('version', 'integer', primary)
    .execute();
  const applied = (await db.selectFrom('schema_version').select('version').execute()).length;
  assertKnownFormat(Math.max(applied, format));
  for (const [index, migration] of migrations.slice(0, format).entries()) {
    if (index < applied) continue;
    await migration(db);
    await db
      .insertInto('schema_version')
      .values({ version: index + 1 })
      .execute();
  }
}

export function assertKnownFormat(format: number): void {
  if (format <= CURRENT_FORMAT) return;
  throw new SkillrailError(
    'invalid_input',
    `The state is in format ${format}, and this Skillrail reads up to format ${CURRENT_FORMAT}.`,
    { fix: 'Upgrade Skillrail.' },
  );
}
