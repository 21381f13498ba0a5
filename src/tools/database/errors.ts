import { messageOf, SkillrailError, type ErrorCode } from '../../core/errors.js';
import type { SqlDialect } from '../../core/sql.js';
import { count } from '../../core/wording.js';

export const productNames = { sqlite: 'SQLite', postgres: 'PostgreSQL', mysql: 'MySQL' };
const MYSQL_SYNTAX =
  /`|\b(date_(sub|add|format)|curdate|datediff|str_to_date|now|year|month)\s*\(|\binterval\s+[\d?$]/i;

/** Permanent failures: bad credentials, name, address or certificate, or a damaged or full file. */
const PERMANENT =
  /^(28|3D000|42501|ER_\w*ACCESS_DENIED|ER_BAD_DB|ERR_INVALID_URL|HANDSHAKE_|SQLITE_(CANTOPEN|NOTADB|CORRUPT|FULL))|CERT|LEAF_SIGNATURE/;

/** The fix to suggest for SQL that the database rejects. */
export function sqlFix(text: string, dialect: SqlDialect): string {
  const product = productNames[dialect];
  return dialect !== 'mysql' && MYSQL_SYNTAX.test(text)
    ? `If this is MySQL syntax, rewrite it for ${product} or use a MySQL database: SQL is never translated.`
    : `Check the SQL against this ${product} database's syntax, tables and columns.`;
}

export function sqlFailed(cause: unknown, text: string, dialect: SqlDialect): SkillrailError {
  return new SkillrailError('failed', `The database refused the statement: ${sentence(cause)}`, {
    fix: sqlFix(text, dialect),
  });
}

export function unreachable(
  database: string,
  cause: unknown,
  fix = `Check that it is up, and that databases.${database}.url in the config is right.`,
): SkillrailError {
  const { code = '' } = cause as { code?: string };
  return new SkillrailError(
    'unavailable',
    `The database "${database}" cannot be reached: ${sentence(cause)}`,
    {
      fix,
      summary: `the database "${database}" cannot be reached`,
      lasting: typeof cause === 'string' || PERMANENT.test(code),
    },
  );
}

export function unknownZone(product: string, zone: string): SkillrailError {
  return new SkillrailError('not_configured', `${product} does not know the time zone ${zone}.`, {
    fix: 'Install its time zone data, or give the database a "timezone" in the config that it knows.',
  });
}

export function tooManyMatches(matched: number, limit: number): SkillrailError {
  return new SkillrailError(
    'failed',
    `${count(matched, 'row')} match, which is more than the limit of ${limit}. Nothing was changed.`,
    { fix: 'Narrow "where", or raise "limit".' },
  );
}

/** Wraps a failure that is known to have left the database unchanged. */
export function notWritten(cause: unknown): SkillrailError {
  if (cause instanceof SkillrailError && !cause.uncertain) return cause;
  return new SkillrailError(codeOf(cause), `${sentence(cause)} Nothing was changed.`, {
    fix: 'It is safe to try again.',
    uncertain: false,
  });
}

export function maybeWritten(cause: unknown): SkillrailError {
  return new SkillrailError(codeOf(cause), `${sentence(cause)} The change may have been saved.`, {
    fix: 'Look at the table before trying again.',
    uncertain: true,
  });
}

function codeOf(cause: unknown): ErrorCode {
  return cause instanceof SkillrailError ? cause.code : 'failed';
}

function sentence(cause: unknown): string {
  // A host with several addresses fails with one error for each, and no message of its own.
  const first: unknown = cause instanceof AggregateError ? cause.errors[0] : cause;
  return messageOf(first).replace(/\.?$/, '.');
}
