import { Type } from 'typebox';
import { defineTool, type Tool } from '../../core/tool.js';
import { count } from '../../core/wording.js';
import { bindSql } from '../../language/index.js';
import { startSurvey, type Parser } from './analysis/index.js';
import type { Databases } from './databases.js';
import { sqlArgument } from './sql-argument.js';

export function queryTool(databases: Databases, parser: Parser): Tool {
  const { defaultName } = databases;
  return defineTool({
    name: 'database_query',
    description: 'Runs one SELECT on a read-only connection.',
    effect: 'read',
    input: Type.Object(
      {
        query: Type.String({
          description: "SQL in the database's own dialect. Each {{ }} is a bound parameter.",
        }),
        database: Type.Optional(
          Type.String({
            description: 'A name under "databases" in the config.',
            ...(defaultName && { default: defaultName }),
          }),
        ),
      },
      { additionalProperties: false },
    ),
    output: Type.Object({
      rows: Type.Array(Type.Record(Type.String(), Type.Unknown())),
      row_count: Type.Integer(),
      columns: Type.Array(Type.String()),
    }),
    main: 'rows',
    sqlArguments: ['query'],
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

    async inspect(input, context) {
      const database = databases.get(input.database);
      const sql = sqlArgument(context, 'query');
      const survey = await startSurvey(database, sql, parser, context.signal);
      await survey.add(bindSql(sql, survey.dialect).text);
      return { sql: { kind: 'select', ...survey.facts() }, sample: database.config.sample };
    },

    async run(input, context) {
      const { driver, dialect } = await databases.get(input.database).open();
      const statement = bindSql(sqlArgument(context, 'query'), dialect);
      // Cached since `inspect`. A read-only transaction alone would allow COPY or INTO OUTFILE.
      await parser.parse(statement.text, dialect, context.signal);
      const { rows, columns } = await driver.read(statement, context.limits, context.signal);
      return { rows, row_count: rows.length, columns };
    },

    fact: ({ row_count }) => count(row_count, 'row'),
  });
}
