import type { RichTextPreformatted, TableBlock } from '@slack/types';
import { blanked } from '../../core/text.js';
import { span } from './text.js';

export const TABLE_LIMITS = { rows: 100, columns: 20 };

const NUMERIC = /^[-+−]?[$€£₩¥]?\d[\d,.]*%?(?: \[[a-z]+\])?$/;

/** The first row is the heading. Columns of numbers are set to the right. */
export function tableBlock(rows: string[][]): TableBlock {
  return {
    type: 'table',
    rows: rows.map((row) => row.map((cell) => ({ type: 'raw_text', text: cell || ' ' }))),
    column_settings: numericColumns(rows).map((numeric) =>
      numeric ? { align: 'right' } : { is_wrapped: true },
    ),
  };
}

/** For a table that cannot be a block: a message holds only one, of limited size. */
export function monospaceTable(rows: string[][]): RichTextPreformatted {
  const numeric = numericColumns(rows);
  const widths = numeric.map((_, column) => Math.max(...rows.map((row) => width(row[column]))));
  const pad = (cell: string, column: number): string => {
    const gap = ' '.repeat((widths[column] ?? 0) - width(cell));
    return numeric[column] ? gap + cell : cell + gap;
  };
  const lines = rows.map((row) => row.map(pad).join('  ').trimEnd());
  return { type: 'rich_text_preformatted', elements: [span(lines.join('\n'))] };
}

function numericColumns([heading = [], ...body]: string[][]): boolean[] {
  return heading.map((_, column) => body.every((row) => NUMERIC.test(row[column] || '0')));
}

/** Korean, Chinese and Japanese characters take two columns. */
function width(cell = ''): number {
  return blanked(cell).length;
}
