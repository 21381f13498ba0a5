import { withDerivedParts, dateOf, type DateParts } from '../text/dates.js';
import { unitAt, type Unit } from '../text/units.js';
import { wordsOf } from '../text/words.js';
import type { Cell, Field } from './sheets.js';

const BLANK = /^(?:|[-–—]|n\/a|null|none|NaN)$/i;
const NUMBER = /^([-+−]?)([$€£¥₩]?)(-?)(\d[\d,]{0,19}(?:\.\d+)?(?:e[-+]?\d+)?) ?([^\d\s]{0,8})$/;
/** An id too long for a double to hold exactly. */
const LONG_ID = /^\d{16,}$/;
const TIME_NAME = /^(?:time|timestamp|ts|t|at|date|0)$/;
const PART_RANGES = { year: [1900, 2100], quarter: [1, 4], month: [1, 12], hour: [0, 23] } as const;

function isBlank(cell: Cell | undefined): cell is null | undefined {
  return cell === null || cell === undefined || (typeof cell === 'string' && BLANK.test(cell));
}

/**
 * A field as numbers, with NaN for blanks. `$1,200` and `38%` count. Undefined if any cell is text.
 */
export function numbersOf(
  { cells }: Field,
  rows: number,
): { values: Float64Array; unit?: Unit } | undefined {
  const values = new Float64Array(rows).fill(NaN);
  let mark: string | undefined;
  for (const [row, cell] of cells.entries()) {
    if (typeof cell === 'number') values[row] = cell;
    else if (!isBlank(cell)) {
      const text = String(cell);
      const [, sign, currency = '', inner, digits, suffix = ''] = NUMBER.exec(text) ?? [];
      if (!digits || LONG_ID.test(text) || (mark ??= currency + suffix) !== currency + suffix)
        return undefined;
      values[row] = Number(digits.replaceAll(',', '')) * (inner || (sign && sign !== '+') ? -1 : 1);
    }
  }
  const written = mark ? unitAt(mark) : undefined;
  if (values.every(Number.isNaN) || (mark && written?.length !== mark.length)) return undefined;
  return { values, unit: written?.unit };
}

/**
 * A field as dates, or undefined if any cell is not one. Numbers count only under a name like
 * `year`.
 */
export function datesOf({ name, cells }: Field): (DateParts | undefined)[] | undefined {
  const last = wordsOf(name).at(-1) ?? '';
  const known = new Map<Cell, DateParts | undefined>();
  const dates: (DateParts | undefined)[] = [];
  for (const [row, cell] of cells.entries()) {
    if (isBlank(cell)) continue;
    if (!known.has(cell))
      known.set(cell, typeof cell === 'string' ? dateOf(cell) : numberAsDate(Number(cell), last));
    dates[row] = known.get(cell);
    if (!dates[row] && !isTotal(cell)) return undefined;
  }
  return dates.some(Boolean) ? dates : undefined;
}

/** Whether a cell labels a totals row. */
export function isTotal(cell: Cell | undefined): boolean {
  return (
    typeof cell === 'string' && /^\**(?:(?:grand )?total|overall|합계|총계|전체)\**$/i.test(cell)
  );
}

function numberAsDate(value: number, name: string): DateParts | undefined {
  const isTime = TIME_NAME.test(name);
  const part = isTime || name === '연도' ? 'year' : name;
  const [least, most] = Object.entries(PART_RANGES).find(([known]) => known === part)?.[1] ?? [];
  if (Number.isInteger(value) && value >= (least ?? NaN) && value <= (most ?? NaN))
    return withDerivedParts({ [part]: value });
  const ms = value < 1e11 ? value * 1000 : value;
  return isTime && ms > 1e12 && ms < 4e12 ? dateOf(new Date(ms).toISOString()) : undefined;
}
