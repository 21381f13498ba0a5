export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const unitMs = { d: DAY_MS, h: HOUR_MS, m: MINUTE_MS, s: 1000, ms: 1 };
const MAX_DURATION_MS = 3650 * DAY_MS;

/**
 * Parses seconds, or text such as `90s`, `2h` or `1h30m`. Undefined if invalid or over ten years.
 */
export function parseDurationMs(value: unknown): number | undefined {
  if (typeof value === 'number') {
    return value >= 0 && value * 1000 <= MAX_DURATION_MS ? Math.round(value * 1000) : undefined;
  }
  if (typeof value !== 'string') return undefined;
  const text = value.replaceAll(' ', '').toLowerCase();
  if (/^\d+(\.\d+)?$/.test(text)) return parseDurationMs(Number(text));
  if (!/^(\d+(\.\d+)?(ms|[dhms]))+$/.test(text)) return undefined;
  let total = 0;
  for (const [, amount, unit] of text.matchAll(/([\d.]+)(ms|[dhms])/g)) {
    total += Number(amount) * unitMs[unit as keyof typeof unitMs];
  }
  return parseDurationMs(total / 1000);
}

/** Formats a duration in its two largest units: `40ms`, `1.2s`, `5m`, `2h 30m`. */
export function formatDuration(ms: number): string {
  if (ms < unitMs.s) return `${Math.round(ms)}ms`;
  if (ms < unitMs.m) return `${Number((ms / unitMs.s).toFixed(1))}s`;
  const [major, minor] =
    ms < unitMs.h
      ? (['m', 's'] as const)
      : ms < unitMs.d
        ? (['h', 'm'] as const)
        : (['d', 'h'] as const);
  const rest = Math.floor((ms % unitMs[major]) / unitMs[minor]);
  return `${Math.floor(ms / unitMs[major])}${major}${rest ? ` ${rest}${minor}` : ''}`;
}
