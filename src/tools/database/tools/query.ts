import { Type } from 'typebox';
import type { JsonObject } from '../../../core/json.js';
import type { SqlDialect } from '../../../core/sql.js';
import { defineTool, type Tool, type ToolContext } from '../../../core/tool.js';
import { count } from '../../../core/wording.js';
import { bindSql } from '../../../language/index.js';
import { databaseArgument, type Databases } from '../drivers/databases.js';
import type { Statement } from '../drivers/driver.js';
import { createInspector } from '../inspection/inspector.js';
import type { Parser } from '../inspection/parser.js';
import { assertZoneIsKnown } from '../inspection/zone-check.js';
import { assertWithinTables, queryArgumentsProblem } from './generated-query.js';
import { sqlArgument } from './sql-argument.js';

export function queryTool(databases: Databases, parser: Parser): Tool {
  return defineTool({
    name: 'database_query',
    description: 'Runs one SELECT on a read-only connection.',
    effect: 'read',
    input: Type.Object(
      {
        query: Type.Optional(
          Type.String({
            description: "SQL in the database's own dialect. Each {{ }} is a bound parameter.",
          }),
        ),
        generated_query: Type.Optional(
          Type.String({ description: 'Instead of "query": a SELECT that a model wrote.' }),
        ),
        allowed_tables: Type.Optional(
          Type.Array(Type.String(), {
            minItems: 1,
            description: 'All that a generated query may read, the tables beneath a view included.',
          }),
        ),
        max_rows: Type.Optional(
          Type.Integer({ minimum: 1, description: 'How many rows of a generated query to keep.' }),
        ),
        database: databaseArgument(databases),
      },
      { additionalProperties: false },
    ),
    output: Type.Object({
      rows: Type.Array(Type.Record(Type.String(), Type.Unknown())),
      row_count: Type.Integer(),
      columns: Type.Array(Type.String()),
      query: Type.Optional(Type.String({ description: 'A generated query, as it was run.' })),
      truncated: Type.Optional(Type.Boolean({ description: 'It had more than max_rows.' })),
    }),
    main: 'rows',
    sqlArguments: ['query'],
    authorArguments: ['allowed_tables', 'max_rows'],
    combinationProblem: queryArgumentsProblem,
    impliedArguments: ({ generated_query: query }): JsonObject => (query ? { query } : {}),
    examples: [
      {
        input: { query: 'SELECT region, SUM(amount) AS total FROM orders GROUP BY region' },
        output: {
          rows: [{ region: 'Seoul', total: 1250.5 }],
          row_count: 1,
          columns: ['region', 'total'],
        },
      },
    ],

    async inspect({ database: name, generated_query: generated, allowed_tables = [] }, context) {
      const database = databases.get(name);
      const sql =
        generated === undefined
          ? sqlArgument(context, 'query')
          : { parts: [generated], values: [] };
      const inspector = await createInspector(database, sql, parser, context.signal);
      const { dialect } = inspector;
      const { text } = statementOf(generated, context, dialect);
      await inspector.add(text);
      await assertZoneIsKnown(database, inspector, [], context.signal);
      const facts = { kind: 'select' as const, ...inspector.facts() };
      const inspection = { sql: facts, sample: database.config.sample };
      if (generated === undefined) return inspection;

      const { qualifiedTables: qualified } = await parser.parse(text, dialect, context.signal);
      assertWithinTables({ read: facts.tables, qualified }, allowed_tables, dialect);
      return inspection;
    },

    async run({ database, generated_query: generated, max_rows }, context) {
      const { driver, dialect } = await databases.get(database).open();
      const statement = statementOf(generated, context, dialect);
      // Parse again (cached): a read-only transaction alone allows COPY or INTO OUTFILE.
      await parser.parse(statement.text, dialect, context.signal);
      const limits = { ...context.limits, max_rows };
      const { rows, columns, truncated } = await driver.read(statement, limits, context.signal);
      const result = { rows, row_count: rows.length, columns };
      return generated === undefined ? result : { ...result, query: generated, truncated };
    },

    fact: ({ row_count, truncated }) =>
      truncated ? `only the first ${count(row_count, 'row')}` : count(row_count, 'row'),
  });
}

/** A generated query is plain text, so it has no parameters to bind. */
function statementOf(
  generated: string | undefined,
  context: ToolContext,
  dialect: SqlDialect,
): Statement {
  return generated === undefined
    ? bindSql(sqlArgument(context, 'query'), dialect)
    : { text: generated, parameters: [] };
}
