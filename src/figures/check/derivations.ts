import type { Column } from '../sources/column.js';
import type { Table } from '../sources/table.js';

/** An operand: one cell, or an aggregate over some rows. A single cell is a `sum` of one row. */
export interface Term {
  how: 'sum' | 'mean' | 'median' | 'count' | 'span';
  table: Table;
  rows: number[];
  /** Absent for a `count` of rows and a `span` of dates. */
  column?: Column;
  value: number;
}

/**
 * `share`, `times` and `per` all divide, and give a percentage, a multiple, and a value in the
 * first term's unit. `portion` is the first term divided by the sum of all terms.
 */
export type Operation =
  'value' | 'sum' | 'difference' | 'growth' | 'portion' | 'share' | 'times' | 'per';

/** One way to get a number out of a table. */
export interface Derivation {
  operation: Operation;
  terms: [Term, ...Term[]];
  value: number;
}

/**
 * A derivation as a function of rows, so that it can also be applied to the rows they rank against.
 */
export type Formula = (rows: number[]) => Derivation | undefined;
export type TermOf = (rows: number[]) => Term | undefined;

export function calculate(operation: Operation, terms: { value: number }[]): number {
  const [first = NaN, second = NaN] = [terms[0]?.value, terms[1]?.value];
  switch (operation) {
    case 'value':
      return first;
    case 'sum':
      return terms.reduce((sum, { value }) => sum + value, 0);
    case 'difference':
      return first - second;
    case 'growth':
      return (first - second) / Math.abs(second);
    case 'portion':
      return first / calculate('sum', terms);
    default:
      return first / second;
  }
}

export function formula(operation: Operation, first: TermOf, ...others: TermOf[]): Formula {
  return (rows) => {
    const head = first(rows);
    if (!head) return undefined;
    const terms: Derivation['terms'] = [head];
    for (const other of others) {
      const term = other(rows);
      if (!term) return undefined;
      terms.push(term);
    }
    const value = calculate(operation, terms);
    return Number.isFinite(value) ? { operation, terms, value } : undefined;
  };
}

/** Aggregates a column over rows, and skips blank cells. */
export function termOf(table: Table, column: Column, how: Term['how'] = 'sum'): TermOf {
  return (rows) => {
    let sum = 0;
    let cells = 0;
    for (const row of rows) {
      const value = column.values[row] ?? NaN;
      if (Number.isNaN(value)) continue;
      sum += value;
      cells++;
    }
    if (cells === 0 || (column.isKey && rows.length > 1)) return undefined;
    const value = how === 'median' ? medianOf(column, rows) : how === 'mean' ? sum / cells : sum;
    return { how, table, rows, column, value };
  };
}

export function countOf(table: Table): TermOf {
  return (rows) => ({ how: 'count', table, rows, value: rows.length });
}

/** A `TermOf` that ignores its argument and always uses these rows. */
export function fixed(termOfRows: TermOf, rows: number[]): TermOf {
  const term = termOfRows(rows);
  return () => term;
}

function medianOf({ values }: Column, rows: number[]): number {
  const sorted = new Float64Array(rows.map((row) => values[row] ?? NaN))
    .filter((value) => !Number.isNaN(value))
    .sort();
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}
