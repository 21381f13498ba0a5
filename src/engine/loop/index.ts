import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { isWrite, type Step } from '../../catalog/skill.js';
import { alwaysEndsRun, type RunError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import { assertResultFits } from '../../core/limits.js';
import type { BatchItem, Stopped, Waiting } from '../../gateway/call.js';
import type { ValueTemplate } from '../../language/index.js';
import type { LoopState } from '../../store/run-state/loops.js';
import {
  callKey,
  itemKey,
  rendererFor,
  stoppedBy,
  type ActiveRun,
  type Perform,
  type StepContext,
} from '../step/context.js';
import { itemContexts, itemsOf } from '../step/for-each.js';
import { kindOf } from '../step/kind.js';
import { markedResult } from '../step/marks.js';
import type { StepResult } from '../step/outputs.js';
import { itemCall, numbered } from './progress.js';
import { loopResult, recordDone } from './result.js';

type Ending = StepResult | Waiting | Stopped;

/** Performs a step once, or once for each of its items, and gathers its outputs. */
export async function runIterations(
  running: ActiveRun,
  step: Step,
  perform: Perform,
  key = step.id,
): Promise<Ending> {
  if (step.forEach) return runLoop(running, step, step.forEach, key, perform);
  const { engine, run, variables } = running;
  const { scope, marked } = variables;
  return iterate(step, { engine, run, scope, marked, key }, perform);
}

async function iterate(step: Step, context: StepContext, perform: Perform): Promise<Ending> {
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
): Promise<Ending> {
  const { engine, run, variables, shouldHandBack } = running;
  const { journal } = run;
  const { scope, marked } = variables;
  if (!journal.state.loops.get(key)) {
    const items = itemsOf(await rendererFor(running, step).tree(forEach, scope), engine.limits);
    journal.note({ type: 'loop.started', key, list: journal.keep(items), total: items.length });
  }
  const loop = journal.state.loops.get(key) as LoopState;
  const list = await journal.read<Json[]>(loop.list);
  const contextOf = await itemContexts(step, { engine, run, scope, marked, key }, list);
  let bytes = [...loop.finished.values()].reduce((sum, item) => sum + (item.bytes ?? 0), 0);

  for (let index = 0; index < loop.total; index++) {
    if (loop.finished.has(index)) continue;
    const context = { ...contextOf(index), batch: laterWrites(step, loop, index, contextOf) };
    const outcome = await iterate(step, context, perform).catch((error: unknown) =>
      stoppedBy(engine, error),
    );

    if (outcome.kind === 'waiting') return outcome;
    if (outcome.kind === 'result') {
      bytes += recordDone(journal, loop, index, step, outcome);
      assertResultFits(bytes, engine.limits);
    } else {
      const { error, needless, item = index } = outcome;
      const isUntouched = item === index && !itemCall(journal.state, key, index);
      if (needless || (isUntouched && stopsWholeRun(error))) return outcome;
      if (item === index || !stopsWholeRun(error))
        journal.note({ type: 'item.finished', key, index: item, error });
      // In `finally`, the other items go on after one fails or is refused.
      if (!run.cleaningUp && (alwaysEndsRun(error) || !step.continueOnError)) {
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

/**
 * For a loop's first write, the later ones, so that the gateway judges them all before any is made.
 * A loop in `finally` is not judged ahead, since it must undo as much as it can.
 */
function laterWrites(
  step: Step,
  loop: LoopState,
  index: number,
  contextOf: (index: number) => StepContext,
): BatchItem[] | undefined {
  const { engine, run } = contextOf(index);
  if (run.cleaningUp || !isWrite(step)) return undefined;
  for (let earlier = 0; earlier <= index; earlier++)
    if (itemCall(run.journal.state, loop.key, earlier)) return undefined;

  const kind = kindOf(engine, step);
  if (!('call' in kind)) return undefined;
  return Array.from({ length: loop.total - index - 1 }, (_, offset) => {
    const later = index + 1 + offset;
    const key = callKey(itemKey(loop.key, later));
    return { index: later, key, call: () => kind.call(step, contextOf(later)) };
  });
}

/** A cancel or a limit stops the run, and is not recorded as the next item's failure. */
function stopsWholeRun({ code }: RunError): boolean {
  return code === 'cancelled' || code === 'limit_exceeded';
}
