import type { Step } from '../../catalog/skill.js';
import { toRunError, expectedError } from '../../core/errors.js';
import type { StepRevised } from '../../core/events.js';
import type { Json, JsonObject } from '../../core/json.js';
import { showMarks } from '../../core/marks/show.js';
import type { Stopped, Waiting } from '../../gateway/call.js';
import { toText } from '../../language/index.js';
import { runIterations } from '../loop/index.js';
import { rendererFor, type ActiveRun } from '../step/context.js';
import { emptyResult, type StepResult } from '../step/outputs.js';
import { perform } from '../step/perform.js';
import { Variables } from '../step/scope.js';
import type { Rounds } from './rounds.js';
import { conditionsOf, type Source } from './source.js';

type Skipped = Omit<StepResult, 'kind'> & { kind: 'skipped' };

/** Revises the answer and reruns the steps derived from it. Nothing is recorded unless all succeed. */
export async function reviseSource(
  running: ActiveRun,
  source: Source,
  rounds: Rounds,
): Promise<Waiting | Stopped | undefined> {
  const { skill, journal } = running.run;
  const trial = { ...running, variables: await Variables.load(skill, journal) };
  const revisions: [StepRevised, StepResult | Skipped][] = [];

  for (const step of [source.answer, ...source.derived]) {
    const result = await redo(trial, step, source, rounds).catch((error: unknown): Stopped => ({
      kind: 'stopped',
      error: running.engine.secrets.redact(toRunError(expectedError(error))),
    }));
    if (result.kind === 'waiting' || result.kind === 'stopped') return result;
    if (result.error) return { kind: 'stopped', error: result.error };
    const { kind, outputs, value, items, marked, origin, fact } = result;
    const revised: StepRevised = {
      type: 'step.revised',
      step: step.id,
      status: kind === 'result' ? 'done' : 'skipped',
      outputs: journal.keep(outputs),
      ...(step.outputs.length === 0 && value !== null && { value: journal.keep(value) }),
      items: items && journal.keep(items),
      marked: marked && journal.keep(marked),
      origin,
      fact,
    };
    trial.variables.add(revised, result);
    revisions.push([revised, result]);
  }

  for (const [revised, result] of revisions) {
    journal.note(revised);
    running.variables.add(revised, result);
  }
  return undefined;
}

async function redo(
  trial: ActiveRun,
  step: Step,
  { answer, revise }: Source,
  rounds: Rounds,
): Promise<StepResult | Skipped | Waiting | Stopped> {
  const key = `${rounds.revisionKey}/${step.id}`;
  if (step === answer) {
    const draft = await answerOf(trial, step);
    return runIterations(
      trial,
      step,
      (context) => revise(step, context, draft, rounds.feedback),
      key,
    );
  }
  for (const condition of conditionsOf(trial.run.skill, step))
    if (!(await rendererFor(trial, step).holds(condition, trial.variables.scope)))
      return { ...emptyResult(step), kind: 'skipped' };

  const result = await runIterations(trial, step, (context) => perform(step, context), key);
  if (step.traits.flow !== 'ends' || result.kind !== 'result') return result;
  const message = `The step "${step.id}" would have stopped the run: ${toText(showMarks((result.marked ?? result).value))}`;
  return { kind: 'stopped', error: { code: 'failed', message } };
}

async function answerOf(
  { run: { journal } }: ActiveRun,
  { id, outputs: names }: Step,
): Promise<Json> {
  const finished = journal.state.steps.get(id)?.finished;
  const outputs = finished ? await journal.read<JsonObject>(finished.outputs) : {};
  return names.length === 1 ? (Object.values(outputs)[0] ?? null) : outputs;
}
