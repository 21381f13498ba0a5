import { isAgentStep, type ModelStep } from '../../catalog/skill.js';
import { count } from '../../core/wording.js';
import type { ModelCall, Outcome } from '../../gateway/call.js';
import { runAgent } from '../agent/run.js';
import { buildPrompt, markedPrompt } from './prompt/index.js';
import { callKey, send, type StepContext } from '../../engine/step/context.js';
import { Tracer } from './trace/tracer.js';
import { checkedFacts, checkOf } from './verify/step.js';
import { rejectionOf, repairRequest, type Rejection } from './verify/repair.js';
import { fallBack, orUnanswered, type Unanswered } from './fallback.js';

/** What a reviewer's request adds to a prompt. */
export interface Revision {
  /** It is put after the prompt, uncut. */
  request: string;
  /** The reviewer's own words in it. The draft that it quotes vouches for no figure. */
  feedback: string[];
}

/** To ask anew, pass a context with another `key`. */
export async function runModel(
  step: ModelStep,
  context: StepContext,
  revision?: Revision,
): Promise<Outcome> {
  const task = await buildPrompt(step, context);
  if (revision) {
    task.prompt += `\n\n${revision.request}`;
    task.texts.push({ name: "the reviewer's feedback", value: revision.feedback.join('\n') });
  }
  if (isAgentStep(step)) return runAgent(step, context, task);
  const { system, prompt, cut } = task;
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
  const facts = [
    outcome.fact,
    cut && `input cut to fit ${count(step.contextMaxTokens ?? 0, 'token')}`,
    ...checkedFacts(step, trace),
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
  tracer: Tracer,
): Promise<Outcome | Unanswered> {
  const context = { ...original, key: `${original.key}/repair` };
  // The step was approved to send this prompt, to which only the model's own draft, and
  // what the prompt's data says of it, are added.
  // Policies judge the repair as the new call that it is.
  const step = { ...call.step, approval: undefined };
  const request = await repairRequest(step, tracer, rejection);
  const outcome = await ask(context, { ...call, step, repair: request });
  if (outcome.kind !== 'unanswered') return outcome;

  if (await rejectionOf(context, callKey(context.key)))
    return { ...outcome, excuse: "the model's answer failed its checks, and so did its repair" };
  const message = `${rejection.error.message} It could not be repaired. ${outcome.error.message}`;
  return {
    kind: 'unanswered',
    error: { code: 'failed', message, fix: outcome.error.fix },
    excuse: `the model's answer failed its checks, and for its repair ${outcome.excuse}`,
  };
}
