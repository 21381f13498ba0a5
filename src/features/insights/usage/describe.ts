import { formatDuration } from '../../../core/duration.js';
import { formatUsd } from '../../../core/money.js';
import { zonedIso } from '../../../core/time.js';
import { count, listOf } from '../../../core/wording.js';
import type { Figures, Durations } from './figures.js';
import type { UsageReport, UsageRow } from './report.js';

const columns: Record<string, (figures: Figures) => string> = {
  Cost: ({ cost }) => formatUsd(cost),
  Runs: ({ runs }) => runs.toLocaleString('en-US'),
  Failed: ({ failureRate }) => percent(failureRate),
  Tokens: (figures) => tokensOf(figures).toLocaleString('en-US'),
  Cached: ({ cacheHitRate }) => percent(cacheHitRate),
  Duration: ({ duration }) => median(duration),
  Wait: ({ approvalWait }) => median(approvalWait),
};

/** Builds a table of the heading, `rows`, and the total of the whole report. */
export function usageTable(report: UsageReport, rows = report.rows): string[][] {
  const cells = (figures: Figures): string[] => Object.values(columns).map((cell) => cell(figures));
  return [
    [report.by.replace(/^./, (first) => first.toUpperCase()), ...Object.keys(columns)],
    ...rows.map((row) => [labelOf(row), ...cells(row)]),
    ['Total', ...cells(report.total)],
  ];
}

/** The table's footnotes. */
export function usageNotes({ by, total }: UsageReport): string[] {
  const others = [
    total.dryRuns > 0 && count(total.dryRuns, 'dry run'),
    total.suggestions > 0 && count(total.suggestions, 'suggestion'),
  ].filter((other) => other !== false);
  return [
    'Duration (working time) and wait (for approval) are medians.',
    total.reservedCost > 0 &&
      `The cost includes ${formatUsd(total.reservedCost)} reserved for calls whose usage is not known.`,
    others.length > 0 && `Only cost and tokens include the ${listOf(others)}.`,
    by === 'model' && 'A run is counted under each model that it called.',
  ].filter((note) => note !== false);
}

/** `by day, for /triage, 2026-11-28 to 2026-12-27` */
export function describeScope({ by, skill, user, period, timezone }: UsageReport): string {
  const subjects = [skill && `/${skill}`, user].filter((subject) => subject !== undefined);
  const start = zonedIso(period.since, timezone).slice(0, 16).replace('T00:00', '');
  const end = zonedIso(period.before - 1, timezone).slice(0, start.length);
  const span = (start === end ? start : `${start} to ${end}`).replaceAll('T', ' ');
  return `by ${by}, ${subjects.length > 0 ? `for ${listOf(subjects)}, ` : ''}${span}`;
}

export function describeNothing({ user }: UsageReport): string {
  return `Nothing ran.${user === undefined ? '' : ' A user is found by Slack user id or email, not by name.'}`;
}

export function labelOf({ key, name }: UsageRow): string {
  return name ?? key ?? '(no model)';
}

export function tokensOf({ inputTokens, outputTokens }: Figures): number {
  return inputTokens + outputTokens;
}

/** Never rounds a partial rate to 0% or 100%. */
function percent(rate: number | null): string {
  if (rate === null) return '';
  const tenths = Math.round(rate * 1000);
  return `${(rate > 0 && rate < 1 ? Math.min(Math.max(tenths, 1), 999) : tenths) / 10}%`;
}

function median({ median: ms }: Durations): string {
  return ms === null ? '' : formatDuration(ms);
}
