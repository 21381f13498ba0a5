import type { Source } from '../../core/figure.js';
import { stem } from '../text/words.js';
import { lastKeyOf, meaningOf, type Meaning } from './meaning.js';
import { ITEM, type Field, type Sheet } from './sheets.js';

/** A column of numbers. A blank is NaN. */
export interface Column extends Meaning {
  name: string;
  source: Source;
  values: Float64Array;
  least: number;
  most: number;
  isWhole: boolean;
  /** The columns that hold the same measure for the previous period and for the next. */
  before?: Column;
  after?: Column;
}

export function columnOf(
  field: Field,
  sheet: Sheet,
  numbers: Pick<Column, 'values' | 'unit'>,
): Column {
  const { source } = field;
  const inSource = field.name.startsWith(`${source.name}.`);
  // A list of bare numbers is named after the key that holds it, unless that key is generic.
  const holder = lastKeyOf(sheet.name);
  const item = meaningOf(holder).words.length > 0 ? holder : 'value';
  const name = (inSource ? field.name.slice(source.name.length + 1) : field.name).replace(
    ITEM,
    item,
  );
  const meaning = meaningOf(name);
  const age = meaning.age || (inSource ? meaningOf(lastKeyOf(source.name)).age : 0);
  return {
    ...meaning,
    age,
    name: name === source.name ? lastKeyOf(name) : name,
    source,
    ...rangeOf(numbers.values),
    unit: numbers.unit ?? meaning.unit,
  };
}

function rangeOf(values: Float64Array): Pick<Column, 'values' | 'least' | 'most' | 'isWhole'> {
  const range = { values, least: Infinity, most: -Infinity, isWhole: true };
  for (const value of values) {
    if (value < range.least) range.least = value;
    if (value > range.most) range.most = value;
    if (value % 1) range.isWhole = false;
  }
  return range;
}

/** Pairs each past-period column with its current one, and settles the unit of `sales`. */
export function linkColumns(columns: Column[]): void {
  const levels = columns.filter(({ isChange, isKey }) => !isChange && !isKey);
  const past = levels.filter(({ age }) => age > 0).sort((a, b) => b.words.length - a.words.length);
  for (const earlier of past) linkToLater(earlier, levels);

  // `sales` is money only beside a count column. Alone, it may be the count.
  if (!columns.some(({ unit }) => unit?.kind === 'count')) return;
  for (const column of columns)
    if (column.words.includes(stem('sales'))) column.unit ??= { kind: 'money' };
}

/**
 * Links a past column to its later one: `open_before` to `open`, `previous_total` to `total_sales`.
 */
function linkToLater(earlier: Column, columns: Column[]): void {
  const { age, words, summary, unit } = earlier;
  // A bare `previous` pairs with the column called `current`, or else with the nearest in size.
  const distanceOf = (later: Column): number =>
    (later.isLatest ? 0 : 10) +
    (words.length > 0 ? later.words.length : Math.abs(Math.log(sizeOf(later) / sizeOf(earlier)))) +
    (summary && later.summary !== summary ? 1 : 0) +
    (unit && later.unit?.kind !== unit.kind ? 0.5 : 0);
  const [later] = columns
    .filter((it) => it.age < age && !it.before && words.every((word) => it.words.includes(word)))
    .sort((a, b) => distanceOf(a) - distanceOf(b));
  if (!later) return;
  later.before = earlier;
  earlier.after = later;
  earlier.words = later.words;
  earlier.unit ??= later.unit;
}

function sizeOf({ values }: Column): number {
  return values.reduce((sum, value) => sum + (Math.abs(value) || 0), Number.EPSILON);
}
