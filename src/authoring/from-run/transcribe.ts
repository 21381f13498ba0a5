import { MODEL_ACTIONS } from '../../app/step-kinds.js';
import { DEFAULT_RUN_AS } from '../../catalog/index.js';
import { alwaysEndsRun, type RunError } from '../../core/errors.js';
import { isContainer, type Json, type JsonObject } from '../../core/json.js';
import { stringifyJson } from '../../core/json-text.js';
import { isSamePerson } from '../../core/people.js';
import type { TurnResult } from '../../gateway/operations/turn.js';
import type { CallEvent, Recording } from '../past/recording.js';
import { externalRefusal } from '../past/refusals.js';
import { runsForReal, turnThatAsked } from '../skill-tests/answers.js';
import { describeStart } from '../skill-tests/from-run.js';

/** A `tests.yaml` case without its name and `expect`. */
export type Transcript = JsonObject & { answers: Record<string, JsonObject[]> };

/** With `refusals`, a call that the gateway refused gets that refusal as its answer. */
export async function transcribe(past: Recording, refusals: boolean): Promise<Transcript> {
  const { requester, now } = past.state.requested;
  const { id, email } = requester;
  // The default run-as identity's role is implied, and no config lists it.
  const roles = id === DEFAULT_RUN_AS ? [] : requester.roles;
  const approvals = approvalsOf(past);
  const hadNoModel = past.state.refusals.some(
    ({ tool, error }) => MODEL_ACTIONS.includes(tool) && error.code === 'not_configured',
  );
  const usedModel = past.attempts.some(({ tool }) => MODEL_ACTIONS.includes(tool));
  const noModel = hadNoModel && !usedModel;

  const answers: Transcript['answers'] = {};
  const attempts = new Set(past.attempts);
  for (const callEvent of past.callEvents) {
    const { step, tool, key } = callEvent;
    if (runsForReal(tool) || turnThatAsked(key) || (noModel && MODEL_ACTIONS.includes(tool)))
      continue;
    const refusal = refusals ? externalRefusal(callEvent) : undefined;
    const answer = attempts.has(callEvent)
      ? await answerTo(past, callEvent)
      : refusal && (await failure(past, callEvent, refusal));
    if (answer) (answers[step] ??= []).push(answer);
  }
  return {
    from_run: await describeStart(past),
    user: { id, ...(email && { email }), roles },
    now,
    inputs: await past.inputs(),
    ...(noModel && { no_model: true }),
    answers,
    ...(approvals.length > 0 && { approvals }),
  };
}

/** A write that ended in doubt has only the answer that settled it. */
async function answerTo(past: Recording, callEvent: CallEvent): Promise<JsonObject | undefined> {
  const { key, tool, effect } = callEvent;
  const call = past.state.calls.get(key);
  const isLast = past.attempts.findLast((attempt) => attempt.key === key) === callEvent;
  const outcome = (isLast && call?.finished) || callEvent.outcome;
  if (!outcome) return undefined;

  const { usage } = outcome;
  const bill = usage && {
    usage: { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens },
  };
  if (outcome.type === 'call.failed') {
    if (outcome.draft) return { result: asWritten(await past.read(outcome.draft)), ...bill };
    return effect === 'write' && outcome.uncertain
      ? undefined
      : failure(past, callEvent, outcome.error);
  }
  if (outcome.settledBy === 'dry_run') return undefined;
  const value = await past.read(outcome.result);
  if (!MODEL_ACTIONS.includes(tool)) return value === null ? {} : { result: value };
  const turn = tool === 'run_agent' ? (value as TurnResult) : { summary: value };
  if ('summary' in turn) return { result: asWritten(turn.summary), ...bill };
  const tools = turn.requests.map(async (request, index) => ({
    tool: request.tool,
    arguments: request.arguments,
    ...(await replyTo(past, `${key}/tool${index}`)),
  }));
  return { tools: await Promise.all(tools), ...bill };
}

async function replyTo(past: Recording, key: string): Promise<JsonObject> {
  const attempt = past.attempts.findLast((one) => one.key === key);
  const answer = attempt && !runsForReal(attempt.tool) ? await answerTo(past, attempt) : undefined;
  const { only_for: _, ...reply } = answer ?? {};
  return reply;
}

/** Ties an error to its arguments (`only_for`) where they may have caused it. */
async function failure(
  past: Recording,
  callEvent: CallEvent,
  error: RunError,
): Promise<JsonObject> {
  const { code, message } = error;
  const known = alwaysEndsRun(error) && code !== 'limit_exceeded' ? 'denied' : code;
  if (MODEL_ACTIONS.includes(callEvent.tool))
    return { error: alwaysEndsRun(error) ? 'unavailable' : code, message };
  if (code === 'unavailable') return { error: code, message };
  return { error: known, message, only_for: await past.read(callEvent.arguments) };
}

/** A model's answer is text, or a map or a list for an `output_schema`. */
function asWritten(answer: Json): Json {
  return answer === null || isContainer(answer) || typeof answer === 'string'
    ? answer
    : stringifyJson(answer);
}

function approvalsOf({ state }: Recording): JsonObject[] {
  const requests = [...state.requests.values()].filter(({ kind }) => kind !== 'attention');
  return requests.flatMap(({ step, votes, status }) => [
    ...votes.map(({ choice, person, roles, reason }) => ({
      step,
      by: isSamePerson(person, state.requested.requester) ? 'requester' : roles,
      decision: choice,
      ...(reason && { [choice === 'revise' ? 'feedback' : 'reason']: reason }),
    })),
    ...(status === 'expired' ? [{ step, decision: 'expire' }] : []),
  ]);
}
