import type { SqlDialect, SqlText } from '../../../core/sql.js';
import type { Database } from '../databases.js';
import { catalogOf, emptyCatalog } from './catalog.js';
import type { Parser } from './parser.js';
import { Survey } from './survey.js';

export { Parser } from './parser.js';

/** If the database is not configured, only the SQL text is inspected. Nothing can run on it. */
export async function startSurvey(
  database: Database,
  sql: SqlText | undefined,
  parser: Parser,
  signal: AbortSignal,
): Promise<Survey> {
  const { driver, dialect } = database.isConfigured
    ? await database.open()
    : { driver: undefined, dialect: database.dialect ?? guessDialect(sql) };
  const catalog = driver ? catalogOf(driver, dialect, signal) : emptyCatalog;
  return new Survey(dialect, catalog, (text) => parser.parse(text, dialect, signal));
}

/** Defaults to PostgreSQL, which has the most ways to read a column without naming it. */
function guessDialect(sql: SqlText | undefined): SqlDialect {
  return sql?.parts.some((part) => /`|\/\*M?!/.test(part)) ? 'mysql' : 'postgres';
}
