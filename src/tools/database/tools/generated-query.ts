import { SkillrailError } from '../../../core/errors.js';
import type { SqlDialect } from '../../../core/sql.js';
import { listOf } from '../../../core/wording.js';
import { fold } from '../analysis/names.js';

const BOUNDS = ['allowed_tables', 'max_rows'];

/** Requires either `query`, or `generated_query` together with its limits. */
export function queryArgumentsProblem(given: string[]): string | undefined {
  const [isWritten, isGenerated] = [given.includes('query'), given.includes('generated_query')];
  if (isWritten && isGenerated) return 'takes "query" or "generated_query", and not both.';
  if (!isWritten && !isGenerated) return 'needs the argument "query".';
  const misplaced = BOUNDS.filter((name) => given.includes(name) !== isGenerated);
  if (misplaced.length === 0) return undefined;
  const names = listOf(misplaced.map((name) => `"${name}"`));
  return `${isGenerated ? 'needs' : 'takes'} ${names} ${isGenerated ? '' : 'only '}with "generated_query".`;
}

/** `read` is every table that the query reads; `qualified` is those named with a schema. */
export function assertWithinTables(
  { read, qualified }: { read: string[]; qualified: string[] },
  allowedTables: string[],
  dialect: SqlDialect,
): void {
  const allowed = allowedTables.map((name) => fold(name, dialect));
  // Qualified names are refused, because the analysis merges same-named tables across schemas.
  const outside = [...qualified, ...read.filter((table) => !allowed.includes(table))];
  if (outside.length === 0) return;
  throw new SkillrailError(
    'denied',
    `The generated query reads ${listOf(outside)}, and may read only ${listOf(allowedTables)}.`,
    { fix: 'Ask about those tables, or have the skill\'s author add to "allowed_tables".' },
  );
}
