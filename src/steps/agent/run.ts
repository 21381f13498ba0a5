import type { AgentStep } from '../../catalog/compile/index.js';
import { isObject, type Json } from '../../core/json.js';
import { describeUsage } from '../../core/model.js';
import { count } from '../../core/wording.js';
import { callKey, summaryOf, type StepContext } from '../../engine/step/index.js';
import { stepRequirements } from '../../gateway/approval-needs.js';
import type { Done, Outcome } from '../../gateway/call.js';
import { fallBack } from '../model/fallback.js';
import { markedPrompt, type Prompt } from '../model/prompt/index.js';
import { answerFacts } from '../model/verify/facts.js';
import { AgentLoop, type Summary } from './loop.js';

/** Runs an agent, and gives only its summary. */
export async function runAgent(
  step: AgentStep,
  context: StepContext,
  task: Prompt,
): Promise<Outcome> {
  const { engine, run, key } = context;
  // The step's own approval is for its task, and not for each turn. Policies judge every call.
  const requirements = stepRequirements(run, step);
  if (requirements.length > 0) {
    const outcome = await engine.gateway.ask(run, callKey(key), {
      step: step.id,
      subject: step.action,
      details: { agent: step.agent.name, prompt: engine.secrets.redactText(task.prompt) },
      marked: await markedPrompt(step, context),
      requirements,
      summary: await summaryOf(step, context),
      confidential: true,
    });
    if (outcome.kind !== 'done') return outcome;
  }
  const ending = await new AgentLoop({ ...step, approval: undefined }, context, task).run();
  if (ending.kind === 'unanswered') return fallBack(step, context, ending);
  return ending.kind === 'summary' ? toDone(step, context, task, ending) : ending;
}

function toDone(
  step: AgentStep,
  { run, key }: StepContext,
  task: Prompt,
  { value, cutShort, repaired, trace }: Summary,
): Done {
  const { state } = run.journal;
  const isOwn = (call: { key: string }): boolean => call.key.startsWith(`${key}/`);
  const calls = [...state.calls.values()].filter(({ started }) => isOwn(started));
  const turns = calls.filter(({ started }) => started.tool === step.action);
  const usages = turns.flatMap(({ finished, failed }) => (finished ?? failed)?.usage ?? []);
  const refused = state.refusals.filter((call) => isOwn(call) && call.error.code === 'denied');
  const facts = [
    count(turns.length, 'turn'),
    count(calls.length - turns.length, 'tool call'),
    refused.length > 0 && `${refused.length} refused`,
    usages.length > 0 && describeUsage(usages),
    ...answerFacts(step, task, trace),
    repaired && 'repaired once',
    cutShort && 'cut short',
  ];
  return {
    kind: 'done',
    value: cutShort ? labelled(value, cutShort) : value,
    origin: calls.some(({ finished }) => finished?.origin === 'sample') ? 'sample' : 'live',
    fact: facts.filter(Boolean).join(', '),
  };
}

/** Puts the "cut short" label inside the summary, so that it shows wherever that does. */
function labelled(summary: Json, limit: string): Json {
  if (isObject(summary)) return { ...summary, cut_short: limit };
  if (typeof summary !== 'string') return summary;
  return `${summary.trimEnd()}\n\n_This was cut short. ${limit}_`;
}
