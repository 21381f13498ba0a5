import { MINUTE_MS } from '../../core/duration.js';
import { compact, finitePoints, type Point } from '../http/series.js';
import type { Unit } from './signals.js';

export const PERIOD_MS = 180 * MINUTE_MS;
/** The recent window. The rest of the period is its baseline. */
const RECENT_MS = 30 * MINUTE_MS;
const SHORTEST_BASELINE_MS = 10 * MINUTE_MS;
const STALE_MS = 5 * MINUTE_MS;
/** The noise margin in median absolute deviations, or about three standard deviations. */
const NOISE = 4.5;

/** Ordered from worst to best. */
export const STATES = ['high', 'low', 'stopped', 'spiked', 'no_baseline', 'usual'] as const;

interface Scale {
  /** A change counts if it is at least this fraction of the baseline, and at least `minChange`. */
  share: number;
  minChange: number;
  /** Values from here up are always high, because the problem may predate the baseline. */
  ceiling?: number;
  /** Whether a drop also indicates a problem. */
  falls?: boolean;
  format: (value: number) => string;
}

const WHOLE = { maximumFractionDigits: 0 };
const ROUNDED = { maximumSignificantDigits: 3 };
const formatNumber = (value: number): string =>
  value.toLocaleString('en-US', Math.abs(value) >= 100 ? WHOLE : ROUNDED);
const percent = (value: number): string => `${formatNumber(value * 100)}%`;

const SCALES: Record<Unit, Scale> = {
  share: { share: 0.5, minChange: 0.005, ceiling: 0.05, format: percent },
  seconds: {
    share: 0.5,
    minChange: 0.05,
    format: (value) =>
      value < 1 ? `${formatNumber(value * 1000)} ms` : `${formatNumber(value)} s`,
  },
  requests: {
    share: 0.5,
    minChange: 0.1,
    falls: true,
    format: (value) => `${formatNumber(value)}/s`,
  },
  cores: { share: 0.5, minChange: 0.1, format: (value) => `${formatNumber(value)} cores` },
  bytes: {
    share: 0.25,
    minChange: 2 ** 25,
    format: (value) => `${formatNumber(value / 2 ** 20)} MiB`,
  },
  of_limit: { share: 0.25, minChange: 0.15, ceiling: 0.9, format: percent },
  plain: { share: 0.2, minChange: 0, falls: true, format: formatNumber },
};

interface Comparison {
  state: (typeof STATES)[number];
  now: number | null;
  usual: number | null;
  peak: number | null;
  /** When the series left its normal range or stopped, in epoch milliseconds. */
  since: number | null;
  summary: string;
}

/** Compares the last half hour with the hours before it. Undefined if there are no points. */
export function compare(all: Point[], unit: Unit, end: number): Comparison | undefined {
  const points = finitePoints(all);
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return undefined;
  const { share, minChange, ceiling = Infinity, falls, format } = SCALES[unit];
  const recent = points.filter(([time]) => time > end - RECENT_MS);
  const earlier = points.slice(0, points.length - recent.length);
  const hasBaseline = (earlier.at(-1)?.[0] ?? 0) - first[0] >= SHORTEST_BASELINE_MS;
  const baseline = hasBaseline ? earlier.map(([, value]) => value) : [];

  const usual = median(baseline);
  const spread = median(baseline.map((value) => Math.abs(value - usual)));
  const margin = Math.max(minChange, share * Math.abs(usual), NOISE * spread);
  const hasRisen = (value: number): boolean => value > usual + margin;
  const hasFallen = (value: number): boolean =>
    !!falls && value < usual - Math.min(margin, Math.max(minChange, 0.9 * Math.abs(usual)));
  const startOfLast = (test: (value: number) => boolean, until = last[0]): number | null => {
    const before = points.findLastIndex(([time, value]) => time <= until && !test(value));
    return before === -1 ? null : (points[before + 1]?.[0] ?? null);
  };

  const now = last[1];
  const [peakAt, peak] = recent.reduce((most, one) => (one[1] > most[1] ? one : most), last);
  const against = hasBaseline ? `usually ${format(usual)}` : 'with no earlier data to compare';
  const result = (state: Comparison['state'], since: number | null, text: string): Comparison => ({
    state,
    now: state === 'stopped' ? null : compact(now),
    usual: compact(usual),
    peak: recent.length > 0 ? compact(peak) : null,
    since,
    summary: `${text}, ${against}`,
  });
  const withPeak = (text: string): string =>
    format(peak) === format(now) ? text : `${text} (peak ${format(peak)})`;

  // Ignore a peak that also occurs in the baseline, such as an hourly job's.
  const hasSpiked = hasRisen(peak) && peak > Math.max(...baseline) + minChange;
  if (last[0] < end - STALE_MS) {
    const lastSeen = `no data now, last ${format(now)}`;
    return result('stopped', last[0], hasSpiked ? withPeak(lastSeen) : lastSeen);
  }
  if (hasRisen(now)) return result('high', startOfLast(hasRisen), withPeak(format(now)));
  if (now >= ceiling) return result('high', null, withPeak(format(now)));
  if (hasFallen(now)) return result('low', startOfLast(hasFallen), format(now));
  if (hasSpiked) return result('spiked', startOfLast(hasRisen, peakAt), withPeak(format(now)));
  return hasBaseline
    ? result('usual', null, format(now))
    : result('no_baseline', null, withPeak(format(now)));
}

/** Returns NaN for no values, which makes every comparison false. */
function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}
