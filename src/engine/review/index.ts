import type { ModelStep, RenderStep, Review, Step } from '../../catalog/skill.js';
import type { Json } from '../../core/json.js';
import type { DraftState } from '../../core/request.js';
import type { Outcome, Preview } from '../../gateway/call.js';
import { oversightOf } from '../../gateway/oversight.js';
import { markedValue } from '../step/marks.js';
import type { Running } from '../stages/run-step.js';
import { callKey, type StepContext } from '../step/context.js';
import { heldForApproval, perform, textOf } from '../step/perform.js';
import { reviseAnswer, setbackFrom } from './revise-answer.js';
import { reviseSource } from './revise-source.js';
import { Rounds } from './rounds.js';
import { sourceOf } from './source.js';
import { writesCarrying } from './writes.js';

// A review is worked out from its latest request alone, which holds the draft as it was shown.
// So what is sent is never made a second time, and a restart needs nothing but the log.

export function performUnderReview(
  running: Running,
  step: Step,
  context: StepContext,
): Promise<Outcome> {
  const { review } = oversightOf(running.run, step);
  if (!review) return perform(step, context);
  if (step.kind === 'model') return reviewAnswer(step, review, context);
  if (step.kind === 'render') return reviewText(running, step, review, context);
  return reviewArguments(running, step, review, context);
}

async function reviewAnswer(
  step: ModelStep,
  review: Review,
  context: StepContext,
): Promise<Outcome> {
  const { engine, run } = context;
  const rounds = new Rounds(run, `${context.key}/review`, review);
  const held = await engine.gateway.heldBy(run, rounds.key);
  if (held) return held;

  const show = (value: Json, draft: DraftState): Promise<Outcome> =>
    showDraft(context, rounds, value, { step, review, draft });
  const shown = await rounds.latestDraft();
  if (shown && !rounds.awaitsRevision) return shown;

  const made = shown
    ? await reviseAnswer(
        step,
        { ...context, key: rounds.revisionKey },
        shown.value,
        rounds.feedback,
      )
    : await perform(step, context);
  if (made.kind === 'done') {
    const { value, origin, fact } = made;
    return show(value, { revisionsLeft: rounds.revisionsLeft, origin, fact });
  }
  const setback = setbackFrom(made, rounds);
  if (!shown || !setback) return made;
  return show(shown.value, { ...setback, origin: shown.origin, fact: shown.fact });
}

async function reviewText(
  running: Running,
  step: RenderStep,
  review: Review,
  context: StepContext,
): Promise<Outcome> {
  const { engine, run } = context;
  const rounds = new Rounds(run, `${context.key}/review`, review);
  const held = await engine.gateway.heldBy(run, rounds.key);
  if (held) return held;

  const shown = await rounds.latestDraft();
  if (typeof shown?.value === 'string' && !rounds.awaitsRevision)
    return (await heldForApproval(step, context, shown.value)) ?? shown;

  const draft = await nextDraft(running, step, rounds);
  if ('kind' in draft) return draft;
  return showDraft(revised(running, context), rounds, await textOf(step, context), {
    step,
    review,
    draft,
  });
}

async function showDraft(
  context: StepContext,
  { key }: Rounds,
  value: Json,
  preview: Omit<Preview, 'content'>,
): Promise<Outcome> {
  const name = typeof value === 'string' ? 'text' : 'answer';
  const { origin = 'live' } = preview.draft;
  const marked = { [name]: await markedValue(preview.step, context, { value, origin }) };
  const draft = { ...preview.draft, writes: writesCarrying(preview.step, context) };
  return context.engine.gateway.showDraft(context.run, key, {
    ...preview,
    content: { [name]: value },
    marked,
    draft,
  });
}

/** The gateway opens these reviews, since only it knows the final arguments and what policies say. */
async function reviewArguments(
  running: Running,
  step: Step,
  review: Review,
  context: StepContext,
): Promise<Outcome> {
  const rounds = new Rounds(context.run, callKey(context.key), review);
  const draft = await nextDraft(running, step, rounds);
  return 'kind' in draft ? draft : perform(step, { ...revised(running, context), draft });
}

/** A revision changes the scope in place, and its marked copy must follow. */
function revised({ variables: { marked } }: Running, context: StepContext): StepContext {
  return { ...context, marked: marked && { ...context.marked, ...marked } };
}

/** If a revision was asked for, the run's variables hold it when this returns. */
async function nextDraft(
  running: Running,
  step: Step,
  rounds: Rounds,
): Promise<DraftState | Outcome> {
  const source = sourceOf(running.run, step);
  if (!source) return { revisionsLeft: 0 };
  const halt = rounds.awaitsRevision ? await reviseSource(running, source, rounds) : undefined;
  if (!halt) return { revisionsLeft: rounds.revisionsLeft };
  return setbackFrom(halt, rounds) ?? halt;
}
