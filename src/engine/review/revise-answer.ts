import type { ModelStep } from '../../catalog/skill.js';
import { explain, isVerdict, type ErrorCode } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import type { DraftState } from '../../core/request.js';
import type { Outcome, Stopped, Waiting } from '../../gateway/call.js';
import { toText } from '../../language/index.js';
import type { StepContext } from '../step/context.js';
import { runModel } from '../../steps/model/run.js';
import type { Rounds } from './rounds.js';

/** A person's word, or their silence, ends the run. Any other failure leaves the draft as it was. */
const FINAL: ErrorCode[] = ['cancelled', 'rejected', 'expired'];

/** A `fallback` knows nothing of the feedback, so it is no revision. */
export function reviseAnswer(
  step: ModelStep,
  context: StepContext,
  draft: Json,
  feedback: string[],
): Promise<Outcome> {
  const request = [
    `Your latest draft:\n<draft>\n${toText(draft)}\n</draft>`,
    "The reviewer's feedback so far, oldest first:",
    ...feedback.map((words) => `<feedback>\n${words}\n</feedback>`),
    'Write the whole answer again so that it meets all of the feedback. Change nothing else, and give only the answer.',
  ].join('\n\n');
  return runModel({ ...step, fallback: undefined }, context, { request, feedback });
}

/** How the same draft comes back from a revision that failed. Undefined when the run must halt instead. */
export function setbackFrom(halt: Waiting | Stopped, rounds: Rounds): DraftState | undefined {
  if (halt.kind === 'waiting' || FINAL.includes(halt.error.code)) return undefined;
  // A denial or a spent budget would only come again. Any other failure gives its round back.
  const revisionsLeft = isVerdict(halt.error) ? 0 : rounds.revisionsLeft + 1;
  return { revisionsLeft, setback: explain(halt.error) };
}
