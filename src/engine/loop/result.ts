import { isWrite, type Step } from '../../catalog/skill.js';
import { explain, toRunError, expectedError, type RunError } from '../../core/errors.js';
import { isObject, sizeOf, type Json } from '../../core/json.js';
import { hasMarks } from '../../core/marks/copy.js';
import type { Journal } from '../../store/journal/journal.js';
import { mayHaveHappened, type CallState } from '../../store/run-state/index.js';
import type { LoopState } from '../../store/run-state/loops.js';
import type { ActiveRun } from '../step/context.js';
import { markedList } from '../step/for-each.js';
import { kindOf } from '../step/kind.js';
import { toResult, type StepResult, type StepValues } from '../step/outputs.js';
import { nullOutputs } from '../step/scope.js';
import {
  describeWrites,
  itemCall,
  nameItems,
  numbered,
  progressOf,
  tally,
  wasWritten,
} from './progress.js';

/** An entry of `steps.<id>.items`. */
export type ItemReport = {
  item: Json;
  status: 'done' | 'failed' | 'not_started';
  output: Json;
  error: string | null;
};

/** A loop's result, after its last item or after `stop` ended it early. */
export async function loopResult(
  running: ActiveRun,
  step: Step,
  loop: LoopState,
  stop?: RunError,
): Promise<StepResult> {
  const { engine, run, variables } = running;
  const { journal } = run;
  if (stop) await finishOpenItems(running, step, loop, stop);
  const list = await journal.read<Json[]>(loop.list);
  const { scope, marked: markedScope } = variables;
  const markedItems = await markedList(step, { engine, run, scope, marked: markedScope }, list);
  const [items, copies]: [ItemReport[], ItemReport[]] = [[], []];
  for (const [index, item] of list.entries()) {
    const { output, marked, error } = loop.finished.get(index) ?? {};
    const report: ItemReport = {
      item,
      status: output ? 'done' : error ? 'failed' : 'not_started',
      output: output ? await journal.read(output) : null,
      error: error ? explain(error) + writeNote(itemCall(journal.state, loop.key, index)) : null,
    };
    items.push(report);
    copies.push({
      ...report,
      item: markedItems[index] ?? null,
      output: marked ? await journal.read(marked) : report.output,
    });
  }

  const progress = progressOf(journal.state, loop);
  const error = stop ?? failureOf(loop, progress.failed, list);
  const failedBefore = progress.failed.filter(
    (position) => stop && loop.finished.get(position - 1)?.error?.code !== stop.code,
  );
  const account = [
    `${tally(progress)}.`,
    ...(failedBefore.length > 0 ? [`Failed before that: ${nameItems(failedBefore, list)}.`] : []),
    ...(isWrite(step) ? [describeWrites(progress, list)] : []),
  ];
  const facts = kindOf(engine, step).loopFacts?.(step, journal.state) ?? [];
  const listOfOutput = (reports: ItemReport[], name: string): Json[] =>
    reports.map(({ output }) => (isObject(output) ? (output[name] ?? null) : null));
  const valuesOf = (reports: ItemReport[]): StepValues => ({
    // A `finally` step that loops over an output must not be given a null for each item never begun.
    outputs:
      stop && progress.done.length === 0
        ? nullOutputs(step.outputs)
        : Object.fromEntries(step.outputs.map((name) => [name, listOfOutput(reports, name)])),
    value: reports.map(({ output }) => output),
    items: reports,
  });
  return {
    kind: 'result',
    ...valuesOf(items),
    marked: hasMarks(copies) ? valuesOf(copies) : undefined,
    origin:
      [...loop.finished.values()].find(({ origin }) => origin && origin !== 'live')?.origin ??
      'live',
    fact: [tally(progress), ...facts].join(', '),
    error: error && { ...error, message: [asSentence(error.message), ...account].join(' ') },
  };
}

/** Finishes the items whose call had begun when the run was stopped from outside the loop. */
async function finishOpenItems(
  { engine, run: { journal } }: ActiveRun,
  step: Step,
  loop: LoopState,
  stop: RunError,
): Promise<void> {
  for (let index = 0; index < loop.total; index++) {
    const call = itemCall(journal.state, loop.key, index);
    if (!call || loop.finished.has(index)) continue;
    // A kind that runs itself has more to do after its call, such as checking a model's answer.
    if (!call.finished || !('call' in kindOf(engine, step))) {
      journal.note({ type: 'item.finished', key: loop.key, index, error: stop });
      continue;
    }
    const { result, origin } = call.finished;
    const value = await journal.read(result);
    try {
      recordDone(journal, loop, index, step, toResult(engine, step, { value, origin }));
    } catch (error) {
      journal.note({
        type: 'item.finished',
        key: loop.key,
        index,
        error: toRunError(expectedError(error)),
      });
    }
  }
}

function failureOf(loop: LoopState, failed: number[], list: Json[]): RunError | undefined {
  const [first, ...others] = failed;
  const error = first && loop.finished.get(first - 1)?.error;
  if (!error) return undefined;
  const rest = others.length > 0 ? ` Also failed: ${nameItems(others, list)}.` : '';
  return {
    ...error,
    message: `Item ${numbered(first, list)}: ${asSentence(error.message)}${rest}`,
  };
}

/** Says whether a failed item's write reached its service, for whoever retries it. */
function writeNote(call: CallState | undefined): string {
  if (wasWritten(call)) return ' Its write was made.';
  return call && mayHaveHappened(call) ? ' Its write may have happened all the same.' : '';
}

/** Adds a full stop, which an approver's reason for rejecting may lack. */
function asSentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

/** An item's `output` is its declared outputs by name, or with none declared its main value. */
export function recordDone(
  journal: Journal,
  { key }: LoopState,
  index: number,
  step: Step,
  result: StepResult,
): number {
  const outputOf = ({ outputs, value }: StepValues): Json =>
    step.outputs.length > 0 ? outputs : value;
  const bytes = sizeOf(outputOf(result));
  journal.note({
    type: 'item.finished',
    key,
    index,
    output: journal.keep(outputOf(result)),
    marked: result.marked && journal.keep(outputOf(result.marked)),
    bytes,
    origin: result.origin,
  });
  return bytes;
}
