import type { RenderStep, Step, StopStep } from '../../catalog/skill.js';
import type { Outcome, RunScope } from '../../gateway/call.js';
import { stepRequirements } from '../../gateway/clearance.js';
import { requestsFor } from '../../gateway/requests.js';
import { toText } from '../../language/index.js';
import { plannedCleanup } from './planned-cleanup.js';
import { faultOf } from '../faults.js';
import { markedValue } from './marks.js';
import {
  callKey,
  rendererFor,
  send,
  summaryOf,
  textForPeople,
  type StepContext,
} from './context.js';
import { codeCall } from '../../steps/code/index.js';
import { runModel } from '../../steps/model/run.js';
import { scriptCall } from '../../steps/script/index.js';
import { toolCall } from '../../steps/tool/call.js';
import { runWait } from '../../steps/wait/index.js';

export async function perform(step: Step, context: StepContext): Promise<Outcome> {
  const error = faultOf(step);
  if (error) return { kind: 'stopped', error };
  const cleanup = (): ReturnType<typeof plannedCleanup> => plannedCleanup(context);
  switch (step.kind) {
    case 'tool':
      return send(context, { ...(await toolCall(step, context)), cleanup });
    case 'script':
      return send(context, { ...(await scriptCall(step, context)), cleanup });
    case 'code':
      return send(context, await codeCall(step, context));
    case 'model': {
      const outcome = await runModel(step, context);
      // A fallback can answer before anyone was asked, and must not be a way round the approval.
      const isUnapproved =
        outcome.kind === 'done' &&
        outcome.origin === 'fallback' &&
        !wasApproved(context.run, callKey(context.key));
      return (
        (isUnapproved && (await heldForApproval(step, context, toText(outcome.value)))) || outcome
      );
    }
    case 'wait':
      return (await heldForApproval(step, context, '')) ?? runWait(step, context);
    case 'render':
    case 'stop': {
      if (step.kind === 'stop' && step.fails) {
        const message = await textForPeople(rendererFor(context, step), step.message, context);
        return {
          kind: 'stopped',
          error: { code: 'failed', message, ...(step.fix && { fix: step.fix }) },
        };
      }
      const value = await textOf(step, context);
      return (
        (await heldForApproval(step, context, value)) ?? { kind: 'done', value, origin: 'live' }
      );
    }
  }
}

export async function textOf(step: RenderStep | StopStep, context: StepContext): Promise<string> {
  const template = step.kind === 'render' ? step.template : step.message;
  const text = await rendererFor(context, step).text(template, context.scope);
  return context.engine.secrets.redactText(text);
}

/** A step that makes no call can still have an `approval`, which is then for the text that it made. */
export async function heldForApproval(
  step: Step,
  context: StepContext,
  text: string,
): Promise<Outcome | undefined> {
  const { engine, run, key } = context;
  const requirements = stepRequirements(run, step);
  if (requirements.length === 0) return undefined;
  const outcome = await engine.gateway.ask(run, `${key}/approval`, {
    step: step.id,
    subject: step.kind,
    details: text ? { text } : {},
    marked: {
      text: await markedValue(step, context, {
        value: text,
        origin: step.kind === 'model' ? 'fallback' : 'live',
      }),
    },
    requirements,
    summary: await summaryOf(step, context),
  });
  return outcome.kind === 'done' ? undefined : outcome;
}

function wasApproved(run: RunScope, key: string): boolean {
  return requestsFor(run, key).some(({ status }) => status === 'approved');
}
