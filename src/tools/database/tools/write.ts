import { Type, type Static, type TObject } from 'typebox';
import type { JsonObject } from '../../../core/json.js';
import { defineTool, type Tool } from '../../../core/tool.js';
import { count } from '../../../core/wording.js';
import { deleteRows, insertRows, updateRows } from './write-sql.js';
import type { Write, Writer } from './writer.js';

const closed = { additionalProperties: false };
const target = {
  database: Type.String({ description: 'A writable one under "databases" in the config.' }),
  table: Type.String({ minLength: 1, description: 'A table, or schema.table.' }),
};
const filter = {
  where: Type.String({ description: 'A SQL condition. Each {{ }} is a bound parameter.' }),
  limit: Type.Integer({ minimum: 1, description: 'If more rows match, nothing is changed.' }),
};
const Values = Type.Unsafe<JsonObject>({
  type: 'object',
  minProperties: 1,
  description: 'Values by column name. A list or an object is stored as JSON.',
});

interface WriteSpec<I extends TObject> {
  name: string;
  description: string;
  input: I;
  sqlArguments?: string[];
  example: Static<I>;
  pastTense: string;
  plan(input: Static<I>): Write;
}

export function writeTools(writer: Writer): Tool[] {
  const writeTool = <I extends TObject>(spec: WriteSpec<I>): Tool =>
    defineTool({
      name: spec.name,
      description: spec.description,
      effect: 'write',
      input: spec.input,
      output: Type.Object({ row_count: Type.Integer() }),
      main: 'row_count',
      sqlArguments: spec.sqlArguments,
      examples: [{ input: spec.example, output: { row_count: 1 } }],
      inspect: (input, context) => writer.inspect(spec.plan(input), context),
      run: (input, context) => writer.run(spec.plan(input), context),
      fact: ({ row_count }) => `${count(row_count, 'row')} ${spec.pastTense}`,
    });

  return [
    writeTool({
      name: 'database_insert',
      description: 'Adds rows to a table: all of them, or none.',
      input: Type.Object({ ...target, rows: Type.Array(Values) }, closed),
      example: { database: 'production', table: 'coupons', rows: [{ code: 'SPRING', off: 10 }] },
      pastTense: 'inserted',
      plan: ({ database, table, rows }) => ({
        kind: 'insert',
        database,
        table,
        columns: rows.flatMap((row) => Object.keys(row)),
        limit: rows.length,
        statements: (dialect) => insertRows(table, rows, dialect),
      }),
    }),
    writeTool({
      name: 'database_update',
      description: 'Changes the rows that match a condition, unless more than `limit` do.',
      input: Type.Object({ ...target, set: Values, ...filter }, closed),
      sqlArguments: ['where'],
      example: {
        database: 'production',
        table: 'coupons',
        set: { off: 15 },
        where: "code = 'SPRING'",
        limit: 1,
      },
      pastTense: 'updated',
      plan: ({ database, table, set, limit }) => ({
        kind: 'update',
        database,
        table,
        columns: Object.keys(set),
        limit,
        statements: (dialect, where) => [updateRows(table, set, where, dialect)],
      }),
    }),
    writeTool({
      name: 'database_delete',
      description: 'Deletes the rows that match a condition, unless more than `limit` do.',
      input: Type.Object({ ...target, ...filter }, closed),
      sqlArguments: ['where'],
      example: { database: 'production', table: 'coupons', where: "code = 'SPRING'", limit: 1 },
      pastTense: 'deleted',
      plan: ({ database, table, limit }) => ({
        kind: 'delete',
        database,
        table,
        columns: [],
        limit,
        statements: (dialect, where) => [deleteRows(table, where, dialect)],
      }),
    }),
  ];
}
