import { SkillrailError } from '../../../core/errors.js';
import type { SqlDialect, SqlFacts } from '../../../core/sql.js';
import type { Inspection, ToolContext } from '../../../core/tool.js';
import { fold } from '../analysis/names.js';
import type { Databases } from '../drivers/databases.js';
import type { Driver, Statement } from '../drivers/driver.js';
import { notWritten, tooManyMatches } from '../errors.js';
import { createInspector } from '../inspection/inspector.js';
import type { Parser } from '../inspection/parser.js';
import { assertZoneIsKnown } from '../inspection/zone-check.js';
import { sqlArgument } from './sql-argument.js';
import { selectFrom, whereClause } from './write-sql.js';

export interface Write {
  kind: Exclude<SqlFacts['kind'], 'select'>;
  database: string;
  table: string;
  /** The columns that the write sets. */
  columns: string[];
  /** The most rows that the write may match. */
  limit: number;
  statements(dialect: SqlDialect, where: Statement): Statement[];
}

/** Inspects and runs inserts, updates and deletes. */
export class Writer {
  constructor(
    private readonly databases: Databases,
    private readonly parser: Parser,
  ) {}

  /** Reports what a SELECT of the same rows would read, plus the columns that the write sets. */
  async inspect(write: Write, context: ToolContext): Promise<Inspection> {
    const database = this.databases.getWritable(write.database);
    const inspector = await createInspector(
      database,
      context.sql.where,
      this.parser,
      context.signal,
    );
    const { dialect } = inspector;
    const where = whereOf(write, context, dialect);
    const target = selectFrom(write.table, '1', dialect);

    await inspector.add(target);
    const [unsafe] = inspector.tablesWithoutRollback();
    if (unsafe) {
      throw new SkillrailError('denied', `A change to ${unsafe} could not be rolled back.`, {
        fix: 'Convert the table to an engine with transactions, such as InnoDB.',
      });
    }
    await inspector.add(target + where.text);
    const written = write.columns.map((name) => fold(name, dialect));
    await assertZoneIsKnown(database, inspector, written, context.signal);
    if (write.kind === 'delete') await inspector.add(selectFrom(write.table, '*', dialect));

    const { tables, columns } = inspector.facts();
    return {
      sql: { kind: write.kind, tables, columns: [...new Set([...columns, ...written])].sort() },
      sample: database.config.sample,
    };
  }

  async run(write: Write, context: ToolContext): Promise<{ row_count: number }> {
    const { driver, statements } = await this.#prepare(write, context).catch((error: unknown) => {
      throw notWritten(error);
    });
    return { row_count: await driver.write(statements, write.limit, context.signal) };
  }

  async #prepare(
    write: Write,
    context: ToolContext,
  ): Promise<{ driver: Driver; statements: Statement[] }> {
    const { driver, dialect } = await this.databases.getWritable(write.database).open();
    await this.inspect(write, context);
    const where = whereOf(write, context, dialect);
    if (write.kind !== 'insert') {
      // The transaction counts again. Counting first avoids a huge change and its rollback.
      const text = selectFrom(write.table, 'COUNT(*) AS matched', dialect) + where.text;
      const { rows } = await driver.read({ ...where, text }, context.limits, context.signal);
      const matched = Number(rows[0]?.matched);
      if (matched > write.limit) throw tooManyMatches(matched, write.limit);
    }
    return { driver, statements: write.statements(dialect, where) };
  }
}

function whereOf({ kind }: Write, context: ToolContext, dialect: SqlDialect): Statement {
  if (kind === 'insert') return { text: '', parameters: [] };
  return whereClause(sqlArgument(context, 'where'), dialect);
}
