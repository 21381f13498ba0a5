import type { RunError } from '../../core/errors.js';
import type { RunEvent } from '../../core/events.js';
import { toUsd } from '../../core/money.js';
import type { Log } from '../../core/ports.js';
import type { Observer } from '../../store/journal/journal.js';
import type { RunState } from '../../store/run-state/index.js';

/** Logs a run's progress. Error messages may quote confidential data, so only summaries are logged. */
export function runLog(log: Log): Observer {
  return (event, { id, requested, calls, steps, spent }) => {
    const run = { run: id, skill: requested.skill.name };
    if (isFirstOfSteps(event, steps))
      log.info({ ...run, user: requested.requester.id, via: requested.via }, 'A run started');
    switch (event.type) {
      case 'step.finished': {
        const { step, status, origin, error } = event;
        const level = status === 'failed' || origin === 'fallback' ? 'warn' : 'debug';
        return log[level]({ ...run, step, status, origin, ...causeOf(error) }, 'A step ended');
      }
      case 'call.refused':
        return log.warn(
          { ...run, step: event.step, tool: event.tool, ...causeOf(event.error) },
          'A call was refused',
        );
      case 'call.failed': {
        const { step, tool } = calls.get(event.key)?.started ?? {};
        const { error, uncertain } = event;
        return log.warn({ ...run, step, tool, ...causeOf(error), uncertain }, 'A call failed');
      }
      case 'call.delayed': {
        const { step, reason, until } = event;
        return log.info(
          { ...run, step, reason, until: new Date(until).toISOString() },
          'A call waits',
        );
      }
      case 'request.opened': {
        const { id: request, kind } = event.request;
        return log.info({ ...run, request, kind }, 'A run waits for a person');
      }
      case 'run.ended': {
        const { status, error, at } = event;
        const took = { ms: at - requested.at, cost_usd: toUsd(spent.cost), calls: spent.calls };
        return log[status === 'failed' ? 'warn' : 'info'](
          { ...run, status, step: error?.step, ...causeOf(error), ...took },
          'A run ended',
        );
      }
      default:
        return;
    }
  };
}

/** The fix is logged only with a summary, which guarantees that it quotes no data. */
function causeOf(error: RunError | undefined): { code?: string; cause?: string; fix?: string } {
  if (!error?.summary) return { code: error?.code };
  return { code: error.code, cause: error.summary, fix: error.fix };
}

function isFirstOfSteps(event: RunEvent, steps: RunState['steps']): boolean {
  const [[first, { startedAt } = {}] = []] = steps;
  // A skipped step has no `step.started` event.
  const opening = startedAt === undefined ? 'step.finished' : 'step.started';
  return event.type === opening && event.step === first;
}
