import { isAgentStep, type ModelStep } from '../../catalog/skill.js';
import { count } from '../../core/wording.js';
import type { ModelCall, Outcome } from '../../gateway/call.js';
import { runAgent } from '../agent/index.js';
import { buildPrompt } from '../prompt.js';
import { send, type StepContext } from '../step-context.js';
import { checkedFact, checkOf } from '../verify/step.js';
import { rejectionIn, repairPrompt, type Rejection } from '../verify/repair.js';
import { fallBack, orUnanswered, type Unanswered } from './model-fallback.js';

/** `addendum` is put after the prompt, uncut. To ask anew, pass a context with another `key`. */
export async function runModel(
  step: ModelStep,
  context: StepContext,
  addendum?: string,
): Promise<Outcome> {
  const { system, prompt: built, cut } = await buildPrompt(step, context);
  const prompt = addendum === undefined ? built : `${built}\n\n${addendum}`;
  if (isAgentStep(step)) return runAgent(step, context, { system, prompt, cut });
  const check = checkOf(step, [system ?? '', prompt]);
  const call: ModelCall = { kind: 'model', step, system, prompt, check };

  const first = await ask(context, call);
  const rejection = first.kind === 'unanswered' ? await rejectionIn(context) : undefined;
  const outcome = rejection ? await repair(context, call, rejection) : first;
  if (outcome.kind === 'unanswered') return fallBack(step, context, outcome);
  if (outcome.kind !== 'done') return outcome;

  const facts = [
    outcome.fact,
    cut && `input cut to fit ${count(step.contextMaxTokens ?? 0, 'token')}`,
    checkedFact(step, outcome.value),
    rejection && 'repaired once',
  ];
  return { ...outcome, fact: facts.filter(Boolean).join(', ') || undefined };
}

function ask(context: StepContext, call: ModelCall): Promise<Outcome | Unanswered> {
  return orUnanswered((fallback) => send(context, { ...call, fallback }));
}

async function repair(
  original: StepContext,
  call: ModelCall,
  rejection: Rejection,
): Promise<Outcome | Unanswered> {
  const context = { ...original, key: `${original.key}/repair` };
  // The step was approved to send this prompt, to which only the model's own draft is added.
  // Policies judge the repair as the new call that it is.
  const step = { ...call.step, approval: undefined };
  const prompt = repairPrompt(call.prompt, rejection);
  const outcome = await ask(context, { ...call, step, prompt });
  if (outcome.kind !== 'unanswered') return outcome;

  if (await rejectionIn(context))
    return { ...outcome, excuse: "the model's answer failed its checks, and so did its repair" };
  const message = `${rejection.error.message} It could not be repaired. ${outcome.error.message}`;
  return {
    kind: 'unanswered',
    error: { code: 'failed', message, fix: outcome.error.fix },
    excuse: `the model's answer failed its checks, and for its repair ${outcome.excuse}`,
  };
}
