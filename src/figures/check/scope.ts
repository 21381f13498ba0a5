import type { Statement } from '../answer/claims.js';
import * as cues from '../answer/cues/index.js';
import type { Subject } from '../answer/subjects.js';
import type { Column } from '../sources/column.js';
import type { Table } from '../sources/table.js';
import { rowsOf, rowsWithin } from './rows.js';

/** The part of a table that a statement is about. */
export interface Scope {
  table: Table;
  columns: Column[];
  /** The statement's subjects that are rows of this table. */
  subjects: Subject[];
  /** The rows that the subjects select. `rows` narrows them by date. */
  named: number[];
  rows: number[];
  /** The statement's date selects rows, and is not merely mentioned. */
  isDated: boolean;
}

const SHORT_SERIES = 31;

/** The statement's rows, with every column. `columns.ts` narrows the columns. */
export function scopeOf({ when, clause, subjects: all }: Statement, table: Table): Scope {
  const subjects = all.filter(({ named }) => named[0]?.table === table);
  const named = rowsOf(subjects, table);
  const scope = { table, columns: table.columns, subjects, named };
  const [date] = when.on ?? [];

  if (!table.series) {
    // Outside a series, a date counts only if some row has that day: "Acme's order of 5 March".
    const isDated = date?.day !== undefined && rowsWithin(when, table.rows, table).length > 0;
    return { ...scope, rows: isDated ? rowsWithin(when, named, table) : named, isDated };
  }
  let rows = rowsWithin(when, named, table);
  if (date && rows.length === 0 && cues.AS_OF.test(clause)) {
    const earlier = rowsWithin({ until: date }, named, table);
    if (earlier.length < named.length) rows = earlier.slice(-1);
  }
  return { ...scope, rows, isDated: date !== undefined && rows.length < named.length };
}

/** Whether the statement is tied to particular rows, so that it cannot be about all of them. */
export function hasFixedRows({ subjects }: Scope): boolean {
  return subjects.some(({ strength }) => strength !== 'loose');
}

/** In a long series, "rose" may describe a trend and not only the step from the previous row. */
export function isLongSeries({ table, named }: Scope): boolean {
  return table.series !== undefined && named.length > SHORT_SERIES;
}
