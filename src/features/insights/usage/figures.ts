import type { Micros } from '../../../core/money.js';
import type { EndStatus } from '../../../core/run.js';
import type { CallFact, RunFact } from './facts.js';

/** Statistics of durations, in milliseconds. The percentiles are null when `count` is 0. */
export interface Durations {
  count: number;
  total: number;
  median: number | null;
  p95: number | null;
}

/** Defined in docs/guides/track-cost-and-usage.md. A rate is null when its divisor is 0. */
export interface Figures {
  cost: Micros;
  /** The part of `cost` that is a reservation, because no usage was reported. */
  reservedCost: Micros;
  modelCalls: number;
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  cacheHits: number;
  cacheHitRate: number | null;
  runs: number;
  completed: number;
  failed: number;
  stopped: number;
  unfinished: number;
  failureRate: number | null;
  dryRuns: number;
  suggestions: number;
  duration: Durations;
  approvalWait: Durations;
}

type Outcome = 'completed' | 'failed' | 'stopped';

/** A run that a person or a policy stopped says nothing of whether its skill works. */
const outcomes: Record<EndStatus, Outcome> = {
  completed: 'completed',
  failed: 'failed',
  limit_exceeded: 'failed',
  denied: 'stopped',
  rejected: 'stopped',
  expired: 'stopped',
  cancelled: 'stopped',
};

export function figuresOf(allRuns: RunFact[], calls: CallFact[]): Figures {
  const runs = allRuns.filter(({ kind }) => kind === 'run');
  const ended = (outcome: Outcome): RunFact[] =>
    runs.filter(({ status }) => status && outcomes[status] === outcome);
  const [completed, failed] = [ended('completed'), ended('failed')];
  const total = (of: (call: CallFact) => number | null): number =>
    calls.reduce((sum, call) => sum + (of(call) ?? 0), 0);
  const inputTokens = total((call) => call.input_tokens);
  const cacheReadTokens = total((call) => call.cache_read_tokens);

  return {
    cost: total((call) => call.cost),
    reservedCost: total((call) => (call.input_tokens === null ? call.cost : 0)),
    modelCalls: calls.length,
    inputTokens,
    outputTokens: total((call) => call.output_tokens),
    cacheReadTokens,
    cacheWriteTokens: total((call) => call.cache_write_tokens),
    cacheHits: calls.filter((call) => call.cache_read_tokens).length,
    cacheHitRate: rate(cacheReadTokens, inputTokens),
    runs: runs.length,
    completed: completed.length,
    failed: failed.length,
    stopped: ended('stopped').length,
    unfinished: runs.filter(({ status }) => !status).length,
    failureRate: rate(failed.length, completed.length + failed.length),
    dryRuns: allRuns.filter(({ kind }) => kind === 'dry_run').length,
    suggestions: allRuns.filter(({ kind }) => kind === 'suggestion').length,
    duration: durationsOf([...completed, ...failed].map((run) => run.working_ms ?? 0)),
    approvalWait: durationsOf(runs.flatMap(({ waits }) => waits)),
  };
}

function rate(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}

/** Uses nearest rank, so that each percentile is an observed value. */
function durationsOf(lengths: number[]): Durations {
  const sorted = Float64Array.from(lengths).sort();
  const percentile = (percent: number): number | null =>
    sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? null;
  return {
    count: sorted.length,
    total: sorted.reduce((sum, length) => sum + length, 0),
    median: percentile(50),
    p95: percentile(95),
  };
}
