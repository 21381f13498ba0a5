import { Type } from 'typebox';
import { Artifact } from '../../core/artifact.js';
import { maxCells, toCsv } from '../../core/csv.js';
import { invalidInput, SkillrailError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import { raiseLimit } from '../../core/limits.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { count, didYouMean, listOf } from '../../core/wording.js';

export function csvTools(): Tool[] {
  return [
    defineTool({
      name: 'csv_export',
      description: 'Writes rows as a CSV file that opens in Excel, with no text read as a formula.',
      effect: 'read',
      input: Type.Object({
        rows: Type.Array(Type.Unsafe<JsonObject>({ type: 'object' })),
        columns: Type.Optional(
          Type.Array(Type.String(), {
            description: 'The fields to write, in order. Default: all that the rows have.',
          }),
        ),
        filename: Type.String({ minLength: 1, maxLength: 200, default: 'export.csv' }),
      }),
      output: Type.Object({
        file: Type.Object(Artifact.properties, {
          description: 'The CSV, for the reply, slack_upload_file or file_write.',
        }),
      }),
      main: 'file',
      examples: [
        {
          input: { rows: [{ region: 'Seoul', total: 1250.5 }], filename: 'sales.csv' },
          output: {
            file: {
              artifact: '0'.repeat(64),
              name: 'sales.csv',
              media_type: 'text/csv',
              bytes: 31,
            },
          },
        },
      ],
      async run({ rows, columns, filename }, { artifacts, limits }) {
        const header = columnsOf(rows, columns);
        const most = maxCells(limits.result_bytes);
        if (rows.length * header.length > most) {
          const size = `${count(rows.length, 'row')} of ${count(header.length, 'column')}`;
          throw new SkillrailError(
            'invalid_input',
            `${size} are over the limit of ${count(most, 'cell')}.`,
            {
              fix: raiseLimit('result_bytes'),
            },
          );
        }
        const csv = toCsv(rows, header);
        const stem = filename.replace(/\.csv$/i, '').replace(/[/\\:*?"<>|\p{Cc}]/gu, '_');
        return { file: artifacts.save(`${stem}.csv`, 'text/csv', Buffer.from(csv)) };
      },
      fact: (_, { rows }) => count(rows.length, 'row'),
    }),
  ];
}

function columnsOf(rows: JsonObject[], chosen: string[] = []): string[] {
  const present = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const absent = chosen.find((column) => !present.includes(column));
  if (rows.length > 0 && absent !== undefined) {
    throw invalidInput(
      `The rows have no field "${absent}".`,
      didYouMean(absent, present) ?? `Choose "columns" from ${listOf(present)}.`,
    );
  }
  return chosen.length > 0 ? chosen : present;
}
