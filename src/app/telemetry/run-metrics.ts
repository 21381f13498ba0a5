import { Counter, Histogram, type Registry } from 'prom-client';
import type { CallFailed, CallFinished, Logged } from '../../core/events.js';
import { toUsd } from '../../core/money.js';
import type { Observer } from '../../store/journal/journal.js';
import type { RunState } from '../../store/run-state/index.js';

const SECONDS = [0.05, 0.25, 1, 2.5, 5, 15, 30, 60, 180, 600];

/** Counts this process's work. Labels hold no people or values, to keep cardinality low. */
export function runMetrics(registry: Registry): Observer {
  const registers = [registry];
  const counter = (name: string, help: string, labelNames: string[]): Counter =>
    new Counter({ name: `skillrail_${name}`, help, labelNames, registers });
  const histogram = (name: string, help: string, labelNames: string[]): Histogram =>
    new Histogram({ name: `skillrail_${name}`, help, labelNames, buckets: SECONDS, registers });

  const runs = counter('runs_total', 'Runs that ended.', ['skill', 'status']);
  const runTime = histogram('run_seconds', 'Working time of runs, less their waits.', ['skill']);
  const calls = counter('calls_total', 'Attempts at calls, and refusals.', ['tool', 'outcome']);
  const callTime = histogram('call_seconds', 'Time from a call to its answer.', ['tool']);
  const cost = counter('model_cost_usd_total', 'Settled cost of model calls.', ['skill', 'model']);
  const tokens = counter('model_tokens_total', 'Tokens that providers reported.', [
    'model',
    'kind',
  ]);

  function settle(event: Logged<CallFinished | CallFailed>, run: RunState): void {
    const started = run.calls.get(event.key)?.started;
    if (!started) return;
    const { tool, model } = started;
    calls.inc({ tool, outcome: event.type === 'call.finished' ? 'done' : 'failed' });
    callTime.observe({ tool }, Math.max(0, event.at - started.at) / 1000);
    if (!model) return;
    cost.inc({ skill: run.requested.skill.name, model }, toUsd(event.cost));
    tokens.inc({ model, kind: 'input' }, event.usage?.inputTokens ?? 0);
    tokens.inc({ model, kind: 'output' }, event.usage?.outputTokens ?? 0);
  }

  return (event, run) => {
    if (event.type === 'call.finished' || event.type === 'call.failed') settle(event, run);
    else if (event.type === 'call.refused') calls.inc({ tool: event.tool, outcome: 'refused' });
    else if (event.type === 'run.ended') {
      const skill = run.requested.skill.name;
      runs.inc({ skill, status: event.status });
      runTime.observe({ skill }, run.spent.timeMs / 1000);
    }
  };
}
