import type { JsonObject } from '../../../core/json.js';
import { toUsd } from '../../../core/money.js';
import { describeScope, labelOf, tokensOf } from './describe.js';
import type { Figures } from './figures.js';
import type { UsageReport } from './report.js';

const MAX_BARS = 12;
const MAX_DAYS = 366;

interface Measure {
  title: string;
  of(figures: Figures): number | null;
}

const measures = {
  cost: { title: 'Cost in USD', of: ({ cost }) => toUsd(cost) },
  tokens: { title: 'Tokens', of: tokensOf },
  cached: { title: 'Cached input in %', of: ({ cacheHitRate }) => scaled(cacheHitRate, 100) },
  runs: { title: 'Runs', of: ({ runs }) => runs },
  failed: { title: 'Failure rate in %', of: ({ failureRate }) => scaled(failureRate, 100) },
  duration: {
    title: 'Median seconds of work',
    of: ({ duration }) => scaled(duration.median, 1e-3),
  },
  wait: {
    title: 'Median minutes of approval wait',
    of: ({ approvalWait }) => scaled(approvalWait.median, 1 / 60_000),
  },
} satisfies Record<string, Measure>;

export type MeasureName = keyof typeof measures;
export const measureNames = Object.keys(measures) as MeasureName[];

export interface UsageChart extends JsonObject {
  type: 'bar' | 'line';
  title: string;
  data: { label: string; value: number | null }[];
}

/** Charts cost by default, or runs if nothing cost anything. Undefined if there is nothing to draw. */
export function usageChart(
  report: UsageReport,
  name: MeasureName = report.total.cost > 0 ? 'cost' : 'runs',
): UsageChart | undefined {
  const { title, of } = measures[name];
  const points = report.rows.map((row) => ({ label: labelOf(row), value: of(row) }));
  if (points.every(({ value }) => value === null)) return undefined;

  const isDaily = report.by === 'day';
  const all = isDaily ? points : points.filter(({ value }) => value !== null);
  const data = isDaily
    ? all.slice(-MAX_DAYS)
    : all.sort((a, b) => (b.value ?? 0) - (a.value ?? 0)).slice(0, MAX_BARS);
  const cut = data.length < all.length ? ` (${isDaily ? 'last' : 'top'} ${data.length})` : '';
  return {
    type: data.length > MAX_BARS ? 'line' : 'bar',
    title: `${title}${cut} ${describeScope(report)}`,
    data,
  };
}

function scaled(value: number | null, factor: number): number | null {
  return value === null ? null : value * factor;
}
