import type { Source } from '../../core/figure.js';
import { wordsOf } from '../text/words.js';
import type { Column } from './column.js';
import { lastKeyOf, meaningOf } from './meaning.js';
import type { Cell, Field } from './sheets.js';

/** A column that names rows. */
export interface Label {
  name: string;
  source: Source;
  /** Stems of the column's name. */
  words: string[];
  cells: (string | undefined)[];
  /** The label was made from a column of numeric ids. */
  isKey?: boolean;
}

export function labelOf({ name, source, cells }: Field): Label {
  const key = lastKeyOf(name);
  const nameOf = (cell: Cell | undefined): string | undefined => {
    // A row whose `is_overdue` is true is "overdue".
    if (cell === true) return key.replace(/^is_?/, '');
    return cell === false || cell === null || cell === undefined ? undefined : String(cell);
  };
  return { name: key, words: meaningOf(key).words, source, cells: Array.from(cells, nameOf) };
}

/** `order_id: 1042` names its row "order 1042". */
export function keyLabelOf({ name, words, source, values }: Column): Label {
  const word = wordsOf(name).find((it) => it !== 'id') ?? 'id';
  return {
    name,
    words,
    source,
    isKey: true,
    cells: Array.from(values, (value) => `${word} ${value}`),
  };
}

export function isUnique({ cells }: Label, rows: number[]): boolean {
  return new Set(rows.map((row) => cells[row])).size === rows.length;
}

const PERIOD = /^(?:sprint|week|wk|w|day|month|period|cycle) ?(\d+)$|^(\d+) ?[주일회]차$/i;

/** Whether the labels are numbered periods in rising order: "Week 1", "Week 2". */
export function isSequence({ cells }: Label, rows: number[]): boolean {
  const numberOf = (row: number): number =>
    Number(
      PERIOD.exec(cells[row] ?? '')
        ?.slice(1)
        .join('') ?? NaN,
    );
  return rows.length > 1 && rows.slice(1).every((row) => numberOf(row) > numberOf(row - 1));
}
