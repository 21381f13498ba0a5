import { toCsv } from '../../../core/csv.js';
import type { JsonObject } from '../../../core/json.js';
import { toUsd } from '../../../core/money.js';
import { zonedIso } from '../../../core/time.js';
import type { Figures } from './figures.js';
import type { Dimension } from './query.js';
import type { UsageReport, UsageRow } from './report.js';

export function usageDocument({ by, period, timezone, rows, total }: UsageReport): JsonObject {
  return {
    since: zonedIso(period.since, timezone),
    until: zonedIso(period.before - 1, timezone),
    timezone,
    by,
    rows: rows.map((row) => rowDocument(by, row)),
    total: figuresDocument(total),
  };
}

/** The CSV has no total row, so that a spreadsheet's own sums come out right. */
export function usageCsv({ by, rows, total }: UsageReport): string {
  const columns = Object.keys(rowDocument(by, { key: null, ...total }));
  return toCsv(
    rows.map((row) => rowDocument(by, row)),
    columns,
  );
}

function rowDocument(by: Dimension, row: UsageRow): JsonObject {
  return {
    [by]: row.key,
    ...(by === 'user' && { user_name: row.name ?? null }),
    ...figuresDocument(row),
  };
}

function figuresDocument(figures: Figures): JsonObject {
  const { duration, approvalWait } = figures;
  return {
    cost_usd: toUsd(figures.cost),
    reserved_cost_usd: toUsd(figures.reservedCost),
    model_calls: figures.modelCalls,
    input_tokens: figures.inputTokens,
    output_tokens: figures.outputTokens,
    cache_read_tokens: figures.cacheReadTokens,
    cache_write_tokens: figures.cacheWriteTokens,
    cache_hits: figures.cacheHits,
    cache_hit_rate: figures.cacheHitRate,
    runs: figures.runs,
    completed: figures.completed,
    failed: figures.failed,
    stopped: figures.stopped,
    unfinished: figures.unfinished,
    failure_rate: figures.failureRate,
    dry_runs: figures.dryRuns,
    suggestions: figures.suggestions,
    duration_total_ms: duration.total,
    duration_median_ms: duration.median,
    duration_p95_ms: duration.p95,
    approval_waits: approvalWait.count,
    approval_wait_total_ms: approvalWait.total,
    approval_wait_median_ms: approvalWait.median,
    approval_wait_p95_ms: approvalWait.p95,
  };
}
