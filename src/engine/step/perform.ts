import type { Step } from '../../catalog/skill.js';
import type { RunError } from '../../core/errors.js';
import { stepRequirements } from '../../gateway/approval-needs.js';
import type { ApprovalRequest, Call, Done, Outcome, PlannedCall } from '../../gateway/call.js';
import { wasApproved } from '../../gateway/requests.js';
import { toText } from '../../language/index.js';
import { callKey, rendererFor, summaryOf, type StepContext } from './context.js';
import { kindOf } from './kind.js';
import { markedValue } from './marks.js';
import { plannedCleanup } from './planned-cleanup.js';

/** Runs one iteration of a step, behind its `approval`. */
export async function perform(step: Step, context: StepContext): Promise<Outcome> {
  const error = faultOf(step);
  if (error) return { kind: 'stopped', error };
  // The gateway asks for the approval of a call.
  if (step.traits.call) return produce(step, context);
  if (!step.traits.pure) return (await heldForApproval(step, context)) ?? produce(step, context);
  // A pure step has no effect, so it runs first and the approvers see its result.
  const outcome = await produce(step, context);
  return (outcome.kind === 'done' && (await heldForApproval(step, context, outcome))) || outcome;
}

/** The kind's own work. */
export async function produce(step: Step, context: StepContext): Promise<Outcome> {
  const kind = kindOf(context.engine, step);
  return 'call' in kind ? send(context, await kind.call(step, context)) : kind.run(step, context);
}

/** Makes the iteration's call through the gateway. */
export async function send(context: StepContext, call: Call): Promise<Outcome> {
  const { engine, run, key, draft, batch } = context;
  const summary = await summaryOf(call.step, context);
  const cleanup = (): Promise<PlannedCall[]> => plannedCleanup(context);
  return engine.gateway.call(run, callKey(key), { ...call, draft, batch, summary, cleanup });
}

/** Asks for the `approval` of a step that made no call. Undefined when the step may go on. */
export async function heldForApproval(
  step: Step,
  context: StepContext,
  result?: Done,
): Promise<Outcome | undefined> {
  const { engine, run, key } = context;
  const requirements = stepRequirements(run, step);
  if (requirements.length === 0) return undefined;
  const approvalKey = `${key}/approval`;
  // A step that was approved before it ran comes back here at each wake.
  if (!result && wasApproved(run, approvalKey)) return undefined;
  const outcome = await engine.gateway.ask(run, approvalKey, {
    step: step.id,
    subject: step.kind,
    ...(await (result
      ? resultToApprove(step, context, result)
      : argumentsToApprove(step, context))),
    requirements,
    summary: await summaryOf(step, context),
  });
  return outcome.kind === 'done' ? undefined : outcome;
}

type Details = Pick<ApprovalRequest, 'details' | 'marked'>;

async function resultToApprove(step: Step, context: StepContext, result: Done): Promise<Details> {
  const text = toText(result.value);
  const marked = { text: await markedValue(step, context, { ...result, value: text }) };
  return { details: text ? { text } : {}, marked };
}

async function argumentsToApprove(step: Step, context: StepContext): Promise<Details> {
  const args = await rendererFor(context, step).fields(step.traits.arguments, context.scope);
  return { details: context.engine.secrets.redact(args) };
}

/** The error of a step that names what the config no longer has. */
export function faultOf({ id, fault }: Step): RunError | undefined {
  if (!fault) return undefined;
  const message = `The config has changed since the run began, and this step can no longer run. ${fault}`;
  return { code: 'not_configured', message, step: id };
}
