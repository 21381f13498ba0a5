import { Type, type Static } from 'typebox';
import { invalidInput } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import { textOrJson } from '../../core/json-text.js';
import { isNumber } from '../../core/numbers.js';
import { count, didYouMean, listOf } from '../../core/wording.js';

const MAX_ROWS = { bar: 50, line: 1000, pie: 1000 };
const MAX_SERIES = 8;
const MAX_LABEL_LENGTH = 200;

export const ChartInput = Type.Object(
  {
    type: Type.Enum(['bar', 'line', 'pie'], { description: 'The kind of chart.' }),
    data: Type.Array(Type.Record(Type.String(), Type.Unknown()), {
      description: `The rows, in the order to draw them: at most ${MAX_ROWS.bar} for bars, otherwise ${MAX_ROWS.line}.`,
    }),
    x: Type.String({ description: 'The field that names each bar, point or slice.' }),
    y: Type.Union(
      [Type.String(), Type.Array(Type.String(), { minItems: 1, maxItems: MAX_SERIES })],
      {
        description: `The field that holds the numbers, or a list of up to ${MAX_SERIES}. A pie takes one.`,
      },
    ),
    labels: Type.Optional(
      Type.Array(Type.String(), { description: "The legend's name for each y field, in order." }),
    ),
    title: Type.Optional(Type.String({ description: 'Shown above the chart.' })),
    filename: Type.Optional(
      Type.String({ minLength: 1, default: 'chart.png', description: 'The name of the file.' }),
    ),
  },
  { additionalProperties: false },
);
type ChartInput = Static<typeof ChartInput>;
type Row = ChartInput['data'][number];

/** A validated chart. Each series has one value per category, and null is a gap. */
export interface Chart {
  type: ChartInput['type'];
  title: string;
  categories: string[];
  series: { name: string; values: (number | null)[] }[];
}

export function toChart({ type, data, x, y, labels, title = '' }: ChartInput): Chart {
  const fields = [y].flat();
  if (data.length > MAX_ROWS[type]) {
    throw invalidInput(
      `A ${type} chart takes at most ${count(MAX_ROWS[type], 'row')}, and data has ${count(data.length, 'row')}.`,
      'Group the rows, or keep the first few with the take filter.',
    );
  }
  if (labels && labels.length !== fields.length) {
    throw invalidInput(
      `The chart has ${count(labels.length, 'label')} for ${count(fields.length, 'y field')}.`,
      'Give one label for each y field.',
    );
  }
  for (const field of [x, ...fields]) requireField(data, field);

  const series = fields.map((field, index) => ({
    name: toLabel(labels?.[index] ?? field),
    values: data.map((row, position) => numberIn(row, field, position)),
  }));
  if (type === 'pie' && series.length > 1) {
    throw invalidInput('A pie chart shows one y field.', 'Give one field, or use type: bar.');
  }
  if (type === 'pie' && series[0]?.values.some((value) => value !== null && value < 0)) {
    throw invalidInput('A pie chart cannot show a negative number.', 'Use type: bar.');
  }
  return {
    type,
    title: toLabel(title),
    categories: data.map((row) => toLabel(row[x] ?? '(none)')),
    series,
  };
}

function requireField(rows: Row[], field: string): void {
  if (rows.length === 0 || rows.some((row) => Object.hasOwn(row, field))) return;
  const known = Object.keys(rows[0] ?? {});
  throw invalidInput(
    `The chart's data has no field "${field}".`,
    didYouMean(field, known) ?? `Use ${listOf(known, 'or') || 'rows that have fields'}.`,
  );
}

function numberIn(row: Row, field: string, position: number): number | null {
  const value = row[field] ?? null;
  if (value === null) return value;
  if (isNumber(value)) return Number(value);
  if (typeof value === 'string' && /^\s*-?\d+(\.\d+)?\s*$/.test(value)) return Number(value);
  throw invalidInput(
    `"${field}" is not a number in row ${position + 1} of the chart's data.`,
    'Give y a field of plain numbers, without units or separators.',
  );
}

/** Makes a one-line label, without control or invalid characters. */
function toLabel(value: unknown): string {
  return textOrJson(value as Json)
    .slice(0, MAX_LABEL_LENGTH)
    .normalize()
    .replace(/[\s\p{Control}\p{Surrogate}\p{Noncharacter_Code_Point}]+/gu, ' ')
    .trim();
}
