import { invalidInput, SkillrailError } from '../../../core/errors.js';
import type { JsonObject } from '../../../core/json.js';
import type { SqlDialect, SqlText } from '../../../core/sql.js';
import { bindSql } from '../../../language/index.js';
import { is, quoteName, tokenize } from '../analysis/tokens.js';
import type { Statement } from '../drivers/driver.js';

/** SQLite allows 32,766 parameters per statement, and PostgreSQL and MySQL twice that. */
const BATCH_PARAMETERS = 30_000;

/** Rows that name the same columns share a statement, so a column left out keeps its default. */
export function insertRows(table: string, rows: JsonObject[], dialect: SqlDialect): Statement[] {
  const batches: { columns: string; tuples: string[]; parameters: Statement['parameters'] }[] = [];
  for (const row of rows) {
    const columns = Object.keys(row)
      .map((name) => identifier(name, dialect))
      .join(', ');
    let batch = batches.at(-1);
    if (batch?.columns !== columns || batch.parameters.length >= BATCH_PARAMETERS) {
      batch = { columns, tuples: [], parameters: [] };
      batches.push(batch);
    }
    const { parameters } = batch;
    const marks = Object.values(row).map((value) => placeholder(parameters.push(value), dialect));
    batch.tuples.push(`(${marks.join(', ')})`);
  }
  return batches.map(({ columns, tuples, parameters }) => ({
    text: `INSERT INTO ${tableName(table, dialect)} (${columns}) VALUES ${tuples.join(', ')}`,
    parameters,
    isStored: parameters.map(() => true),
  }));
}

export function updateRows(
  table: string,
  set: JsonObject,
  where: Statement,
  dialect: SqlDialect,
): Statement {
  const assignments = Object.keys(set).map(
    (name, at) =>
      `${identifier(name, dialect)} = ${placeholder(where.parameters.length + at + 1, dialect)}`,
  );
  const values = Object.values(set);
  // In PostgreSQL `where` already uses $1 onwards. Elsewhere each ? is positional.
  const inOrder = <T>(ofWhere: T[], ofSet: T[]): T[] =>
    dialect === 'postgres' ? [...ofWhere, ...ofSet] : [...ofSet, ...ofWhere];
  return {
    text: `UPDATE ${tableName(table, dialect)} SET ${assignments.join(', ')}${where.text}`,
    parameters: inOrder(where.parameters, values),
    isStored: inOrder(
      where.parameters.map(() => false),
      values.map(() => true),
    ),
  };
}

export function deleteRows(table: string, where: Statement, dialect: SqlDialect): Statement {
  return { ...where, text: `DELETE FROM ${tableName(table, dialect)}${where.text}` };
}

export function selectFrom(table: string, what: string, dialect: SqlDialect): string {
  return `SELECT ${what} FROM ${tableName(table, dialect)}`;
}

/** Wraps a condition in ` WHERE (…)`, and refuses one that could escape the parentheses. */
export function whereClause(condition: SqlText, dialect: SqlDialect): Statement {
  const { text, parameters } = bindSql(condition, dialect);
  const tokens = tokenize(text, dialect);
  if (tokens.length === 0) {
    throw invalidInput('"where" is empty.', 'Write a condition. To mean every row, write 1 = 1.');
  }
  let depth = 0;
  for (const token of tokens) {
    if (is(token, '(')) depth++;
    if (is(token, ')')) depth--;
    if (depth < 0 || is(token, ';')) throw notOneCondition();
  }
  if (depth > 0) throw notOneCondition();
  // The line break ends a comment at the end of the condition.
  return { text: ` WHERE (${text}\n)`, parameters };
}

function notOneCondition(): SkillrailError {
  return new SkillrailError('denied', '"where" is not one condition.', {
    fix: 'Balance its parentheses, and leave out any semicolon.',
  });
}

/** Quotes a table name such as `orders` or `shop.orders`. */
function tableName(table: string, dialect: SqlDialect): string {
  return table
    .split('.')
    .map((part) => identifier(part, dialect))
    .join('.');
}

function identifier(name: string, dialect: SqlDialect): string {
  // Every database treats a NUL as the end of the statement.
  if (name && !name.includes('\0')) return quoteName(name, dialect);
  throw invalidInput(
    `${JSON.stringify(name)} cannot be a name in SQL.`,
    'Check the names of the table and its columns.',
  );
}

function placeholder(position: number, dialect: SqlDialect): string {
  return dialect === 'postgres' ? `$${position}` : '?';
}
