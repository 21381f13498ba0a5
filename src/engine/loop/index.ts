import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Step } from '../../catalog/skill.js';
import { isVerdict, type RunError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import { assertResultFits } from '../../core/limits.js';
import type { Stopped, Waiting } from '../../gateway/call.js';
import type { ValueTemplate } from '../../language/index.js';
import type { LoopState } from '../../store/loops.js';
import {
  itemKey,
  rendererFor,
  stoppedBy,
  type Perform,
  type ActiveRun,
  type StepContext,
} from '../step/context.js';
import { itemsOf, markedList } from '../step/for-each.js';
import { markedResult } from '../step/marks.js';
import type { StepResult } from '../step/outputs.js';
import { laterWrites } from './batch.js';
import { itemCall, numbered } from './progress.js';
import { recordDone, recordFailed } from './record.js';
import { loopResult } from './result.js';

/** Performs a step once, or once for each of its items, and gathers its outputs. */
export async function runIterations(
  running: ActiveRun,
  step: Step,
  perform: Perform,
  key = step.id,
): Promise<StepResult | Waiting | Stopped> {
  const { engine, run, variables } = running;
  if (step.forEach) return runLoop(running, step, step.forEach, key, perform);
  const context = { engine, run, scope: variables.scope, marked: variables.marked, key };
  const outcome = await perform(context);
  return outcome.kind === 'done' ? markedResult(step, context, outcome) : outcome;
}

/** Performs a step for each item that the log does not show as finished. */
async function runLoop(
  running: ActiveRun,
  step: Step,
  forEach: ValueTemplate,
  key: string,
  perform: Perform,
): Promise<StepResult | Waiting | Stopped> {
  const { engine, run, variables, shouldHandBack } = running;
  const { journal } = run;
  const loop = journal.state.loops.get(key) ?? (await start(running, step, forEach, key));
  const list = await journal.read<Json[]>(loop.list);
  const { scope, marked } = variables;
  const copies = await markedList(step, { engine, run, scope, marked }, list);
  const contextOf = (index: number): StepContext => ({
    engine,
    run,
    scope: { ...scope, item: list[index] ?? null },
    marked: marked && { ...marked, item: copies[index] ?? null },
    key: itemKey(key, index),
  });
  let bytes = [...loop.finished.values()].reduce((sum, item) => sum + (item.bytes ?? 0), 0);

  for (let index = 0; index < loop.total; index++) {
    if (loop.finished.has(index)) continue;
    const outcome = await perform({
      ...contextOf(index),
      batch: laterWrites(running, step, { loop, index, contextOf }),
    })
      .then(async (made) =>
        made.kind === 'done' ? markedResult(step, contextOf(index), made) : made,
      )
      .catch((error: unknown) => stoppedBy(engine, error));

    if (outcome.kind === 'waiting') return outcome;
    if (outcome.kind === 'result') {
      bytes += recordDone(journal, loop, index, step, outcome);
      assertResultFits(bytes, engine.limits);
    } else {
      const { error, needless, item = index } = outcome;
      if (
        needless ||
        (stopsWholeRun(error) && item === index && !itemCall(journal.state, key, index))
      )
        return outcome;
      if (item === index || !stopsWholeRun(error)) recordFailed(journal, loop, item, error);
      // In `finally`, the other items go on after one fails or is refused.
      if (!run.cleaningUp && (isVerdict(error) || !step.continueOnError)) {
        const message = `Item ${numbered(item + 1, list)}: ${error.message}`;
        return { kind: 'stopped', error: { ...error, message } };
      }
    }

    // Items that make no call would otherwise block the event loop.
    await yieldToOthers();
    run.overtime.throwIfAborted();
    if (!run.cleaningUp && index + 1 < loop.total && shouldHandBack())
      return { kind: 'waiting', status: 'queued', until: engine.clock.now() };
  }
  return loopResult(running, step, loop);
}

async function start(
  running: ActiveRun,
  step: Step,
  forEach: ValueTemplate,
  key: string,
): Promise<LoopState> {
  const { engine, run, variables } = running;
  const items = itemsOf(
    await rendererFor(running, step).tree(forEach, variables.scope),
    engine.limits,
  );
  const list = run.journal.keep(items);
  run.journal.note({ type: 'loop.started', key, list, total: items.length });
  return run.journal.state.loops.get(key) as LoopState;
}

/** A cancel or a limit stops the run, and is not recorded as the next item's failure. */
function stopsWholeRun({ code }: RunError): boolean {
  return code === 'cancelled' || code === 'limit_exceeded';
}
