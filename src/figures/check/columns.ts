import type { Claim } from '../answer/claims.js';
import * as cues from '../answer/cues/index.js';
import type { Weights } from '../answer/measures.js';
import type { Column } from '../sources/column.js';
import { isCountNoun, lastKeyOf, meaningOf, TARGETS } from '../sources/meaning.js';
import type { Table } from '../sources/table.js';
import type { Kind } from '../text/units.js';
import { hasFixedRows, scopeOf, type Scope } from './scope.js';

/** For each table, the rows and columns that a claim's number may come from. */
export function scopesOf(claim: Claim, tables: Table[]): Scope[] {
  const kind = kindOf(claim);
  const isRatio = kind === 'percent' || kind === 'times';
  // A plain figure means an actual value, not a target. So does "beat its target by $400".
  const mayNotBeActual =
    (!claim.isPlain && claim.role !== 'either') || claim.role === 'whole' || claim.role === 'base';
  const mayBeTarget =
    claim.role !== 'change' && (mayNotBeActual || TARGETS.some((word) => claim.words.has(word)));

  const possible = tables.map((table) =>
    narrow(
      scopeOf(claim, table),
      (column) =>
        (isRatio || isOfKind(column, claim)) &&
        isInPeriod(column, claim) &&
        isRightSummary(column, table, claim) &&
        (mayBeTarget ||
          !column.isTarget ||
          !table.columns.some((it) => !it.isTarget && mayCompare(it, column))),
    ),
  );
  const own = withoutOtherRows(possible);
  const scopes = bestNamed(own, claim.words, claim.isPlain).map((scope, at) =>
    // If the words match none of a named row's columns, the unit still can: "Online: $33k" under
    // the heading "Raised so far".
    hasFixedRows(scope) && scope.columns.length === 0 && kind && kind !== 'count'
      ? (own[at] ?? scope)
      : scope,
  );

  // Percentage columns stay in scope, because "41% of visitors came back" names the counted column
  // and not the rate's.
  const isRate = ({ unit, isChange }: Column): boolean => unit?.kind === 'percent' && !isChange;
  if (
    kind !== 'percent' ||
    claim.role === 'change' ||
    scopes.some(({ columns }) => columns.some(isRate))
  )
    return scopes;
  return own.map((scope, at) => {
    const named = scopes[at]?.columns ?? [];
    return narrow(
      scope,
      (column) => named.includes(column) || (named.length > 0 && isRate(column)),
    );
  });
}

export function kindOf({ amount, noun, clause }: Claim): Kind | undefined {
  if (amount.unit) return amount.unit.kind;
  // The % may be in a table cell's header: "Change (%): 12".
  if (/%[^#]*: *#/.test(clause)) return 'percent';
  return noun && isCountNoun(noun) ? 'count' : undefined;
}

export function narrow(scope: Scope, keeps: (column: Column) => boolean): Scope {
  return { ...scope, columns: scope.columns.filter(keeps) };
}

/**
 * Keeps the columns whose names best match the words. A generic name such as `value` matches any.
 */
export function bestNamed(scopes: Scope[], words: Weights, isPlain = false): Scope[] {
  const scoreOf = (column: Column): number =>
    column.words.reduce((sum, word) => sum + (words.get(word) ?? 0), 0);
  const best = scopes
    .flatMap(({ columns }) => columns)
    .reduce((most, it) => Math.max(most, scoreOf(it)), 0);
  if (best === 0) return scopes;

  // A fully matched name wins: a plain "35 orders" is `orders`, not `refunded_orders`.
  const isWhollyNamed = ({ name }: Column): boolean =>
    meaningOf(lastKeyOf(name)).words.every((word) => words.has(word));
  return scopes.map((scope) => {
    const fitting = scope.columns.filter((column) => scoreOf(column) === best);
    const whole = isPlain && fitting.length > 1 ? fitting.filter(isWhollyNamed) : [];
    const unnamed = scope.columns.filter(
      (it) => it.words.length === 0 && (fitting.length === 0 || it.isChange),
    );
    return { ...scope, columns: [...(whole.length > 0 ? whole : fitting), ...unnamed] };
  });
}

/**
 * Whether the column's unit suits the claim. "4,200 widgets" is not money; "4,200 sales" may be.
 */
function isOfKind({ unit }: Column, claim: Claim): boolean {
  const kind = kindOf(claim);
  if (kind) return !unit || unit.kind === kind;
  return unit?.kind !== 'money' || !/^(?!sales$)[a-z]/.test(claim.noun ?? '');
}

/** If a table has both `max` and `avg`, "peaked at" must use `max`, and "averaged" `avg`. */
function isRightSummary({ summary }: Column, { columns }: Table, { clause, rank }: Claim): boolean {
  const said = cues.AVERAGE.test(clause)
    ? 'average'
    : rank && cues.OVER_TIME.test(clause)
      ? 'extreme'
      : undefined;
  const isOther =
    (summary === 'average' || summary === 'extreme') && said !== undefined && summary !== said;
  return !isOther || !columns.some((column) => column.summary === said);
}

function isInPeriod({ before, after, age }: Column, { period, when }: Claim): boolean {
  if (period === 'either' || !(before ?? after)) return true;
  if (period === 'last') return age === 1 || after?.age === 0;
  // With a date, a past figure may also be an earlier row of the current column.
  return period === 'past' ? Boolean(after ?? when.on) : !after;
}

/**
 * When a claim names a row in one table, drops other tables' columns that hold the same measure for
 * other rows or as a total. A match there would be a coincidence.
 */
function withoutOtherRows(scopes: Scope[]): Scope[] {
  const fixed = scopes.filter(
    (scope) => hasFixedRows(scope) && scope.columns.some(({ isKey }) => !isKey),
  );
  return scopes.map((scope) =>
    narrow(
      scope,
      (column) =>
        scope.subjects.length > 0 || !fixed.some((it) => isOfOthers(column, scope.table, it)),
    ),
  );
}

function isOfOthers(column: Column, { labels, rows }: Table, fixed: Scope): boolean {
  const names = fixed.subjects.flatMap(({ named }) => named);
  const isSameRow =
    rows.length === 1 &&
    labels.some(({ cells }) => names.some(({ spelling }) => spelling === cells[0]));
  const sharesLabel = labels.some(({ name }) => names.some(({ label }) => label.name === name));
  const sharesMeasure = fixed.table.columns.some(
    ({ words }) => words.length > 0 && words.join() === column.words.join(),
  );
  return !isSameRow && (sharesLabel || sharesMeasure || column.summary === 'total');
}

export function mayCompare(one: Column, other: Column): boolean {
  return !one.unit || !other.unit || one.unit.kind === other.unit.kind;
}
