import type { Citation } from '../../core/figure.js';
import { count } from '../../core/wording.js';
import type { Table } from '../sources/table.js';
import type { Operation, Derivation, Term } from './derivations.js';

/** Keeps a cell's digits and adds no separators, because masking finds a value by its text. */
export function formatNumber(value: number): string {
  if (Number.isInteger(value)) return String(value);
  const tidy = String(Number(value.toPrecision(14)));
  return tidy.length < 14
    ? tidy
    : String(Math.abs(value) < 1 ? Number(value.toPrecision(4)) : Number(value.toFixed(4)));
}

export function showCalculation(operation: Operation, values: number[]): string {
  return written(
    operation,
    values.map((value) => (value < 0 ? `(${formatNumber(value)})` : formatNumber(value))),
  );
}

function written(operation: Operation, terms: string[]): string {
  const [first, second] = terms;
  if (operation === 'growth') return `(${first} − ${second}) ÷ ${second}`;
  if (operation === 'portion') return `${first} ÷ (${terms.join(' + ')})`;
  return terms.join(operation === 'sum' ? ' + ' : operation === 'difference' ? ' − ' : ' ÷ ');
}

export function calculationOf({ operation, terms }: Derivation): string | undefined {
  const [term] = terms;
  if (operation !== 'value')
    return showCalculation(
      operation,
      terms.map(({ value }) => value),
    );
  const { how, rows, column } = term;
  if (!column) return how === 'span' ? 'the span of the dates' : 'a count of rows';
  if (rows.length === 1) return undefined;
  return `the ${how} of ${count(rows.length, 'row')}`;
}

/**
 * Cites an aggregate without its cells' values, so that a posted total does not reveal its parts.
 */
export function citationsOf({ terms }: Derivation): Citation[] {
  return terms.map(({ table, rows, column }) => {
    const { name: source, step } = column?.source ?? table.source;
    const [row = 0] = rows;
    return column && rows.length === 1
      ? {
          source,
          step,
          row: rowName(table, row),
          column: column.name,
          value: String(column.values[row]),
        }
      : { source, step, row: rowsName(table, rows), column: column?.name };
  });
}

/** Such as "open for Core", or "the total of open". */
export function describeTerm({ how, table, rows, column }: Term): string {
  const [row = 0] = rows;
  if (!column) return how === 'span' ? 'the span of the dates' : 'the number of such rows';
  const isAll = rows.length > 1 && rows.length === table.rows.length;
  const where = isAll ? undefined : rows.length === 1 ? rowName(table, row) : rowsName(table, rows);
  const what =
    rows.length === 1 ? column.name : `the ${how === 'sum' ? 'total' : how} of ${column.name}`;
  return where ? `${what} for ${where}` : what;
}

/** Such as "open for Core is 41", or "… is 41, which is 15, or 26.8% below open_before for Core (56)". */
export function describeDerivation({ operation, terms, value }: Derivation): string {
  const [term, base] = terms;
  const percent = (fraction: number): string => `${(fraction * 100).toFixed(1)}%`;
  if (!base || !['difference', 'growth', 'times'].includes(operation)) {
    const isShare = operation === 'share' || operation === 'portion';
    return `${written(operation, terms.map(describeTerm))} is ${(isShare ? percent : formatNumber)(value)}`;
  }
  const change = term.value - base.value;
  const share = base.value === 0 ? '' : `, or ${percent(Math.abs(change / base.value))}`;
  const side =
    change === 0
      ? 'the same as'
      : `${formatNumber(Math.abs(change))}${share} ${change > 0 ? 'above' : 'below'}`;
  return `${describeTerm(term)} is ${formatNumber(term.value)}, which is ${side} ${describeTerm(base)} (${formatNumber(base.value)})`;
}

export function describeExtent({ series }: Table, rows: number[]): string {
  return `the data runs from ${series?.cells[rows[0] ?? 0]} to ${series?.cells[rows.at(-1) ?? 0]}`;
}

/** A row's identifying labels, followed in a series by its date. */
function rowName(table: Table, row: number): string | undefined {
  const { labels, series, rows } = table;
  const names = labels.map(({ cells }) => cells[row]).filter((name) => name !== undefined);
  if (rows.length === 1) return table.isRecord ? undefined : names[0];
  const name = series
    ? [...names.slice(0, 2), series.cells[row]].join(', ')
    : names.slice(0, table.identifyingLabels).join(', ');
  return name || `row ${row + 1}`;
}

function rowsName(table: Table, rows: number[]): string {
  const all = count(rows.length, 'row');
  if (rows.length === table.rows.length) return `all ${all}`;
  const [first = 0, last = 0] = [rows[0], rows.at(-1)];
  const shared = [
    ...table.labels.slice(0, table.identifyingLabels),
    ...(table.series ? [table.series] : []),
  ]
    .filter(({ cells }) => rows.every((row) => cells[row] === cells[first]))
    .map(({ cells }) => cells[first]);
  const span =
    table.series && table.series.cells[first] !== table.series.cells[last]
      ? [`${table.series.cells[first]} to ${table.series.cells[last]}`]
      : [];
  const said = [...shared, ...span].filter(Boolean).slice(0, 3);
  return said.length > 0 ? `${all} of ${said.join(', ')}` : all;
}
