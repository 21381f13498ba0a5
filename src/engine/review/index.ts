import type { Review, Step } from '../../catalog/skill.js';
import { explain, alwaysEndsRun, type ErrorCode } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import type { DraftState } from '../../core/request.js';
import type { Done, Outcome, Stopped, Waiting } from '../../gateway/call.js';
import { stepApprovalOf } from '../../gateway/step-approval.js';
import { callKey, type ActiveRun, type StepContext } from '../step/context.js';
import { kindOf } from '../step/kind.js';
import { markedValue } from '../step/marks.js';
import { heldForApproval, perform, produce } from '../step/perform.js';
import { reviseSource } from './revise-source.js';
import { Rounds } from './rounds.js';
import { sourceOf, writesCarrying, type Revise } from './source.js';

/** These failures of a revision end the run. After any other, the draft stays as it was. */
const FINAL: ErrorCode[] = ['cancelled', 'rejected', 'expired'];

// A review's state is its latest request, which holds the draft as it was shown. So the
// approved draft is never generated again, and a restart needs only the log.

export async function performUnderReview(
  running: ActiveRun,
  step: Step,
  context: StepContext,
): Promise<Outcome> {
  const { review } = stepApprovalOf(running.run, step);
  if (!review) return perform(step, context);
  if (!step.traits.draft) return reviewArguments(running, step, review, context);

  const { engine, run } = running;
  const rounds = new Rounds(run, `${context.key}/review`, review);
  const held = await engine.gateway.heldBy(run, rounds.key);
  if (held) return held;
  const { revise } = kindOf(engine, step);
  return revise
    ? reviewAnswer(step, revise, rounds, context)
    : reviewText(running, step, rounds, context);
}

/** Reviews a result that the step's own kind revises. */
async function reviewAnswer(
  step: Step,
  revise: Revise,
  rounds: Rounds,
  context: StepContext,
): Promise<Outcome> {
  const shown = await rounds.latestDraft();
  if (shown && !rounds.awaitsRevision) return shown;

  const show = ({ value, origin, fact }: Done, state: DraftState): Promise<Outcome> =>
    showDraft(step, context, rounds, value, { ...state, origin, fact });
  const made = shown
    ? await revise(step, { ...context, key: rounds.revisionKey }, shown.value, rounds.feedback)
    : await perform(step, context);
  if (made.kind === 'done') return show(made, { revisionsLeft: rounds.revisionsLeft });
  const unchanged = afterFailedRevision(made, rounds);
  return shown && unchanged ? show(shown, unchanged) : made;
}

/** Reviews a pure step's result, which is revised through the answer that it was made from. */
async function reviewText(
  running: ActiveRun,
  step: Step,
  rounds: Rounds,
  context: StepContext,
): Promise<Outcome> {
  const shown = await rounds.latestDraft();
  if (shown && !rounds.awaitsRevision)
    return (await heldForApproval(step, context, shown)) ?? shown;

  const draft = await nextDraft(running, step, rounds);
  if ('kind' in draft) return draft;
  const made = await produce(step, context);
  if (made.kind !== 'done') return made;
  return showDraft(step, revised(running, context), rounds, made.value, draft);
}

async function showDraft(
  step: Step,
  context: StepContext,
  { key, review }: Rounds,
  value: Json,
  draft: DraftState,
): Promise<Outcome> {
  const { engine, run } = context;
  const name = typeof value === 'string' ? 'text' : 'answer';
  const marked = await markedValue(step, context, { value, origin: draft.origin ?? 'live' });
  return engine.gateway.showDraft(run, key, {
    step,
    review,
    content: { [name]: value },
    marked: { [name]: marked },
    draft: { ...draft, writes: writesCarrying(run.skill, step) },
  });
}

/** Reviews a write. The gateway opens the request, since it has the final arguments and policies. */
async function reviewArguments(
  running: ActiveRun,
  step: Step,
  review: Review,
  context: StepContext,
): Promise<Outcome> {
  const rounds = new Rounds(context.run, callKey(context.key), review);
  const draft = await nextDraft(running, step, rounds);
  return 'kind' in draft ? draft : perform(step, { ...revised(running, context), draft });
}

/** A revision changes the scope in place, and its marked copy must follow. */
function revised({ variables: { marked } }: ActiveRun, context: StepContext): StepContext {
  return { ...context, marked: marked && { ...context.marked, ...marked } };
}

/** Applies a requested revision to the run's variables, and returns the next draft's state. */
async function nextDraft(
  running: ActiveRun,
  step: Step,
  rounds: Rounds,
): Promise<DraftState | Outcome> {
  const source = sourceOf(running, step);
  if (!source) return { revisionsLeft: 0 };
  const halt = rounds.awaitsRevision ? await reviseSource(running, source, rounds) : undefined;
  if (!halt) return { revisionsLeft: rounds.revisionsLeft };
  return afterFailedRevision(halt, rounds) ?? halt;
}

/** The unchanged draft's state after a failed revision. Undefined when the run must halt. */
function afterFailedRevision(halt: Waiting | Stopped, rounds: Rounds): DraftState | undefined {
  if (halt.kind === 'waiting' || FINAL.includes(halt.error.code)) return undefined;
  // A denial or a spent budget would recur, so it ends revisions. Other failures cost no round.
  const revisionsLeft = alwaysEndsRun(halt.error) ? 0 : rounds.revisionsLeft + 1;
  return { revisionsLeft, setback: explain(halt.error) };
}
