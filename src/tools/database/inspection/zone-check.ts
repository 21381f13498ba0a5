import { SkillrailError } from '../../../core/errors.js';
import { defaultLimits } from '../../../core/limits.js';
import { fold } from '../analysis/names.js';
import { is, isName, tokenize } from '../analysis/tokens.js';
import type { Database } from '../drivers/databases.js';
import { hasOneOffset } from '../drivers/zone.js';
import type { SqlInspector } from './inspector.js';

const CONVERSIONS = ['from_unixtime', 'unix_timestamp'];

/**
 * Refuses SQL that converts times on a MySQL server without zone tables. Its session uses today's
 * offset, which is wrong across a daylight saving change. `written` is the columns that the SQL
 * sets.
 */
export async function assertZoneIsKnown(
  database: Database,
  inspector: SqlInspector,
  written: string[],
  signal: AbortSignal,
): Promise<void> {
  const { name, isConfigured, config } = database;
  if (inspector.dialect !== 'mysql' || !isConfigured || hasOneOffset(config.timezone)) return;
  const { tables, columns } = inspector.facts();
  const { driver } = await database.open();
  const text = `
    SELECT column_name AS name
    FROM (SELECT 1) AS one LEFT JOIN information_schema.columns ON data_type = 'timestamp'
      AND LOWER(table_name) IN (${[...tables.map(() => '?'), 'NULL'].join()})
    WHERE @@session.time_zone REGEXP '^[+-]'`;
  const { rows } = await driver.read({ text, parameters: tables }, defaultLimits, signal);
  if (rows.length === 0) return;

  const used = [...columns, ...written];
  const converted =
    (rows as { name: string | null }[]).find(
      (row) => row.name !== null && used.includes(fold(row.name, 'mysql')),
    )?.name ?? inspector.statements.map(conversionIn).find(Boolean);
  if (!converted) return;
  throw new SkillrailError(
    'not_configured',
    `The database "${name}" does not know when the clocks change in ${config.timezone}, so the times of ${converted} could be wrong.`,
    {
      fix: `Load the server's time zone tables with mysql_tzinfo_to_sql, or set databases.${name}.timezone to UTC.`,
    },
  );
}

/** With no argument, UNIX_TIMESTAMP converts nothing. */
function conversionIn(sql: string): string | undefined {
  return tokenize(sql, 'mysql').find(
    (token, at, all) =>
      isName(token) &&
      CONVERSIONS.includes(token.text.toLowerCase()) &&
      is(all[at + 1], '(') &&
      !is(all[at + 2], ')'),
  )?.text;
}
