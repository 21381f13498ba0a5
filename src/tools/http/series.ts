import { Type, type Static } from 'typebox';
import { count } from '../../core/wording.js';
import { limitArgument, NullableNumber, Truncated } from '../shared/schemas.js';
import { isoTime } from './time.js';

/** Summary statistics of a time series. With no points they are null, never zero. */
export const Summary = Type.Object({
  points: Type.Integer({ description: 'How many points are finite numbers.' }),
  min: NullableNumber,
  max: NullableNumber,
  avg: NullableNumber,
  first: NullableNumber,
  last: NullableNumber,
  max_at: Type.Union([Type.String(), Type.Null()], { description: 'When it first peaked.' }),
});

/** Epoch milliseconds and a value. */
export type Point = [number, number | null];

export function finitePoints(all: Point[]): [number, number][] {
  // A value may be a `LongNumber`. A double is precise enough for a summary.
  return all
    .map(([time, value]): [number, number] => [time, Number(value ?? NaN)])
    .filter(([, value]) => Number.isFinite(value));
}

export function summarise(all: Point[]): Static<typeof Summary> {
  const points = finitePoints(all);
  const values = points.map(([, value]) => value);
  if (points.length === 0) {
    return { points: 0, min: null, max: null, avg: null, first: null, last: null, max_at: null };
  }
  const [peakTime, max] = points.reduce((peak, point) => (point[1] > peak[1] ? point : peak));
  return {
    points: points.length,
    min: compact(values.reduce((least, value) => Math.min(least, value))),
    max: compact(max),
    avg: compact(values.reduce((sum, value) => sum + value) / values.length),
    first: compact(values[0]),
    last: compact(values.at(-1)),
    max_at: isoTime(peakTime),
  };
}

/** Rounds to six significant digits, keeping the whole integer part. Null if not finite. */
export function compact(value: number | undefined): number | null {
  if (value === undefined || !Number.isFinite(value)) return null;
  return Math.abs(value) >= 1e5 ? Math.round(value) : Number(value.toPrecision(6));
}

export const seriesLimit = limitArgument('series', { maximum: 1000, default: 50 });

/** The result fields that report how many series matched. */
export const totalFields = {
  total: Type.Integer({ description: 'How many series matched. 0 is no data, not a zero.' }),
  truncated: Truncated,
};

export function describeSeries(output: { series: unknown[]; total: number }): string {
  const { series, total } = output;
  if (total === 0) return 'no series';
  const all = count(total, 'series', 'series');
  return series.length < total ? `${series.length} of ${all} (truncated)` : all;
}
