import type { ModelStep } from '../../catalog/compile/index.js';
import { callKey, send, type StepContext } from '../../engine/step/index.js';
import type { ModelCall, Outcome } from '../../gateway/call.js';
import { fallBack, orUnanswered, type Unanswered } from './fallback.js';
import { markedPrompt, type Prompt } from './prompt/index.js';
import { Tracer } from './trace/tracer.js';
import { answerFacts } from './verify/facts.js';
import { checkOf } from './verify/index.js';
import { rejectionOf, repairRequest, type Rejection } from './verify/repair.js';

export async function askModel(
  step: ModelStep,
  context: StepContext,
  task: Prompt,
): Promise<Outcome> {
  const { system, prompt } = task;
  const tracer = new Tracer(step, context, task);
  const [check, marked] = [checkOf(step, tracer), await markedPrompt(step, context)];
  const call: ModelCall = { kind: 'model', step, system, prompt, check, marked };

  const first = await ask(context, call);
  const rejection =
    first.kind === 'unanswered' ? await rejectionOf(context, callKey(context.key)) : undefined;
  const outcome = rejection ? await repair(context, call, rejection, tracer) : first;
  if (outcome.kind === 'unanswered') return fallBack(step, context, outcome);
  if (outcome.kind !== 'done') return outcome;

  const trace = await tracer.record(outcome.value);
  const facts = [outcome.fact, ...answerFacts(step, task, trace), rejection && 'repaired once'];
  return { ...outcome, fact: facts.filter(Boolean).join(', ') || undefined };
}

function ask(context: StepContext, call: ModelCall): Promise<Outcome | Unanswered> {
  return orUnanswered((fallback) => send(context, { ...call, fallback }));
}

async function repair(
  original: StepContext,
  call: ModelCall,
  rejection: Rejection,
  tracer: Tracer,
): Promise<Outcome | Unanswered> {
  const context = { ...original, key: `${original.key}/repair` };
  // The step's approval covers the repair, which adds only the model's draft and findings
  // from the same data. Policies still judge it as a new call.
  const step = { ...call.step, approval: undefined };
  const request = await repairRequest(step, tracer, rejection);
  const outcome = await ask(context, { ...call, step, repair: request });
  if (outcome.kind !== 'unanswered') return outcome;

  if (await rejectionOf(context, callKey(context.key)))
    return { ...outcome, reason: "the model's answer failed its checks, and so did its repair" };
  const message = `${rejection.error.message} It could not be repaired. ${outcome.error.message}`;
  return {
    kind: 'unanswered',
    error: { code: 'failed', message, fix: outcome.error.fix },
    reason: `the model's answer failed its checks, and for its repair ${outcome.reason}`,
  };
}
