import { MODEL_ACTIONS } from '../../app/step-kinds.js';
import { DEFAULT_RUN_AS } from '../../catalog/index.js';
import { alwaysEndsRun, type RunError } from '../../core/errors.js';
import { isContainer, type Json, type JsonObject } from '../../core/json.js';
import { stringifyJson } from '../../core/json-text.js';
import { isSamePerson } from '../../core/people.js';
import type { TurnResult } from '../../gateway/operations/turn.js';
import { runsForReal, turnThatAsked } from '../skill-tests/answers.js';
import type { Hearing, Recording } from '../past/recording.js';
import { outsideRefusal } from '../past/refusals.js';
import { describeStart } from '../skill-tests/from-run.js';

/** A case as `tests.yaml` holds it, still without its name and its `expect`. */
export type Transcript = JsonObject & { answers: Record<string, JsonObject[]> };

/** With `refusals`, a call that was turned away before it went out has that as its answer. */
export async function transcribe(past: Recording, refusals: boolean): Promise<Transcript> {
  const { requester, now } = past.state.requested;
  const { id, email } = requester;
  // Its role comes with its name, and no config lists it.
  const roles = id === DEFAULT_RUN_AS ? [] : requester.roles;
  const approvals = approvalsOf(past);
  const hadNoModel = past.state.refusals.some(
    ({ tool, error }) => MODEL_ACTIONS.includes(tool) && error.code === 'not_configured',
  );
  const usedModel = past.attempts.some(({ tool }) => MODEL_ACTIONS.includes(tool));
  const noModel = hadNoModel && !usedModel;

  const answers: Transcript['answers'] = {};
  const attempts = new Set(past.attempts);
  for (const hearing of past.hearings) {
    const { step, tool, key } = hearing;
    if (runsForReal(tool) || turnThatAsked(key) || (noModel && MODEL_ACTIONS.includes(tool)))
      continue;
    const refusal = refusals ? outsideRefusal(hearing) : undefined;
    const answer = attempts.has(hearing)
      ? await answerTo(past, hearing)
      : refusal && (await failure(past, hearing, refusal));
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
async function answerTo(past: Recording, hearing: Hearing): Promise<JsonObject | undefined> {
  const { key, tool, effect } = hearing;
  const call = past.state.calls.get(key);
  const isLast = past.attempts.findLast((attempt) => attempt.key === key) === hearing;
  const outcome = (isLast && call?.finished) || hearing.outcome;
  if (!outcome) return undefined;

  const { usage } = outcome;
  const bill = usage && {
    usage: { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens },
  };
  if (outcome.type === 'call.failed') {
    if (outcome.draft) return { result: asWritten(await past.read(outcome.draft)), ...bill };
    return effect === 'write' && outcome.uncertain
      ? undefined
      : failure(past, hearing, outcome.error);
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

/** Where the arguments may be at fault, other arguments must not meet the same error. */
async function failure(past: Recording, hearing: Hearing, error: RunError): Promise<JsonObject> {
  const { code, message } = error;
  const known = alwaysEndsRun(error) && code !== 'limit_exceeded' ? 'denied' : code;
  if (MODEL_ACTIONS.includes(hearing.tool))
    return { error: alwaysEndsRun(error) ? 'unavailable' : code, message };
  if (code === 'unavailable') return { error: code, message };
  return { error: known, message, only_for: await past.read(hearing.arguments) };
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
