import type { Statement } from '../answer/claims.js';
import * as cues from '../answer/cues/index.js';
import type { TimeFrame } from '../answer/times.js';
import type { Column } from '../sources/column.js';
import type { SourceData } from '../sources/index.js';
import { bestNamed, narrow } from './columns.js';
import { agrees } from './contradictions.js';
import { describeExtent, formatNumber } from './describe.js';
import { rowsWithin } from './rows.js';
import { scopeOf, type Scope } from './scope.js';

/** A column's value at one date, with that date's rows added up. */
interface Point {
  date: string;
  time: number;
  value: number;
}

/** A column of a series, with its points in any time frame. */
interface Line {
  column: Column;
  pointsIn(when: TimeFrame): Point[];
}

/** The fraction of a series' rows that a stated date range may leave out. */
const EDGE_SHARE = 0.02;

/**
 * Checks a clause that has a date and no number: "it peaked in March", "it fell from 1 to 4 March".
 */
export function trendContradiction(
  statement: Statement,
  { tables, lists }: SourceData,
): string | undefined {
  const { rank, direction, clause, when, words } = statement;
  const isExtent = when.since && when.until && !when.on && cues.EXTENT.test(clause);
  if (!rank && !direction && !isExtent) return undefined;

  const levels = tables
    .filter(({ series }) => series)
    .map((table) =>
      narrow(
        scopeOf(statement, table),
        ({ after, isKey, isChange }) => !after && !isKey && !isChange,
      ),
    );
  const scopes = bestNamed(levels, words);
  // With several tables, "errors rose at 14:02" may not be about this series.
  const isNamed = scopes.some(({ columns }) =>
    columns.some((it) => it.words.some((word) => words.has(word))),
  );
  if (!isNamed && lists.length > 1) return undefined;

  const contradictions = scopes.flatMap((scope) =>
    scope.columns.map((column) => {
      if (scope.rows.length === 0 || (scope.rows.length === scope.named.length && !when.since))
        return undefined;
      if (rank) return peakContradiction(statement, lineOf(scope, column));
      return direction
        ? directionContradiction(direction.sign, statement, lineOf(scope, column))
        : extentContradiction(scope);
    }),
  );
  return contradictions.every(Boolean) ? contradictions[0] : undefined;
}

function peakContradiction({ rank, when }: Statement, line: Line): string | undefined {
  if (!rank || rank.ofChange || rank.isJudgement || rank.place > 1 || !when.on) return undefined;
  const [stated, real] = [when, { ...when, on: undefined }].map((within) =>
    line
      .pointsIn(within)
      .reduce<Point | undefined>(
        (best, it) => (!best || (it.value - best.value) * rank.order > 0 ? it : best),
        undefined,
      ),
  );
  if (!stated || !real || stated.value === real.value) return undefined;
  return `the ${rank.order > 0 ? 'largest' : 'smallest'} ${line.column.name} is ${describePoint(real)}`;
}

/** Checks a rise or a fall. "From March to May" may start and end on any day of those months. */
function directionContradiction(
  sign: number,
  { when, direction }: Statement,
  line: Line,
): string | undefined {
  const within = line.pointsIn(when);
  const [first, last] = [within[0], within.at(-1)];
  if (!first || !last || sign === 0 || direction?.isJudgement || !(when.since ?? when.on))
    return undefined;
  const start = (when.on && line.pointsIn({}).findLast(({ time }) => time < first.time)) ?? first;
  const [starts = [], ends = []] = [when.since, when.until].map((edge) =>
    edge && !when.on ? line.pointsIn({ on: [edge] }) : [],
  );

  const extremeOf = (points: Point[], order: number): number =>
    points.reduce((best, it) => Math.max(best, it.value * order), -Infinity) * order;
  const isTrue = agrees(
    sign,
    extremeOf([last, ...ends], sign),
    extremeOf([start, first, ...starts], -sign),
  );
  return isTrue || start === last
    ? undefined
    : `${line.column.name} went from ${describePoint(start)} to ${describePoint(last)}`;
}

/** Checks a stated range: "the data runs from March to May". */
function extentContradiction({ table, named, rows }: Scope): string | undefined {
  return named.length - rows.length > named.length * EDGE_SHARE
    ? describeExtent(table, named)
    : undefined;
}

function lineOf({ table, named }: Scope, column: Column): Line {
  const pointsIn = (when: TimeFrame): Point[] => {
    const points: Point[] = [];
    for (const row of rowsWithin(when, named, table)) {
      const value = column.values[row] ?? NaN;
      const time = table.series?.times[row] ?? 0;
      const last = points.at(-1);
      if (Number.isNaN(value)) continue;
      if (last?.time === time) last.value += value;
      else points.push({ date: table.series?.cells[row] ?? '', time, value });
    }
    return points;
  };
  return { column, pointsIn };
}

function describePoint({ date, value }: Point): string {
  return `${formatNumber(value)} for ${date}`;
}
