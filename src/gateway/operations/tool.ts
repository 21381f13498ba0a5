import { checkArguments } from '../../catalog/index.js';
import type { Artifact } from '../../core/artifact.js';
import { SkillrailError } from '../../core/errors.js';
import type { Json, JsonObject } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import type { PastRuns } from '../../core/past-runs.js';
import { isSamePerson, type Identity } from '../../core/people.js';
import type { Chat } from '../../core/ports.js';
import type { Secrets } from '../../core/secrets.js';
import type { ReadThread } from '../../core/threads.js';
import type { Tool, ToolContext } from '../../core/tool.js';
import type { RunState } from '../../store/run-state.js';
import { runArtifacts } from '../artifacts.js';
import type { RunScope, ToolCall } from '../call.js';
import type { Operation, Result } from '../operation.js';

export interface ToolSupplies {
  tools: ReadonlyMap<string, Tool>;
  chat: Chat;
  pastRuns: (asking: RunState, reader: Identity, skills?: string[]) => Promise<PastRuns>;
  readThread: ReadThread;
  secrets: Secrets;
  limits: Limits;
}

export function toolOperation(
  { tools, chat, pastRuns, readThread, secrets, limits }: ToolSupplies,
  run: RunScope,
  key: string,
  call: ToolCall,
): Operation {
  const tool = tools.get(call.tool);
  if (!tool)
    throw new SkillrailError('not_configured', `The tool ${call.tool} is no longer installed.`);
  const input = checkArguments(tool, call.arguments);
  assertBoundsAreWritten(tool, call);
  const runId = run.journal.state.id;
  const artifacts: Artifact[] = [];
  const patterns = (tool.patternArguments ?? [])
    .flatMap((name) => pathsIn(input[name], name))
    .flatMap((path) => {
      const apart = call.apart(path);
      return apart ? [[path, apart] as const] : [];
    });

  const context = (signal: AbortSignal): ToolContext => ({
    runId,
    key,
    idempotencyKey: `${runId}/${key}`,
    signal,
    sql: call.sql,
    patterns: Object.fromEntries(patterns),
    artifacts: runArtifacts(run.journal, artifacts),
    chat: { send: (id, postKey, post) => chat.send(id, postKey, secrets.redact(post)) },
    pastRuns: async (skills) => pastRuns(run.journal.state, await run.identity(), skills),
    readThread: async (query) => readThread(await run.identity(), query),
    limits,
  });
  const toResult = (output: Record<string, unknown>): Result => ({
    value: output as JsonObject,
    fact: tool.fact?.(output, input),
    artifacts: artifacts.splice(0),
  });
  const { recover } = tool;

  return {
    name: tool.name,
    effect: tool.effect,
    arguments: input,
    judged: { ...input, ...tool.impliedArguments?.(input) },
    counted: true,
    timeLimit: 'tool_timeout',
    exempt: goesToFixedPlace(tool, call, run),
    example: tool.examples[0]?.output as JsonObject | undefined,
    inspect:
      tool.inspect && (async (signal) => (await tool.inspect?.(input, context(signal))) ?? {}),
    execute: async (signal, answer) =>
      toResult(await answer(() => tool.run(input, context(signal)))),
    recover:
      typeof recover === 'function'
        ? async (signal) => {
            const found = await recover(input, context(signal));
            return typeof found === 'string' ? found : toResult(found);
          }
        : recover,
  };
}

/** The path of an argument, and of all that is inside it. */
function pathsIn(value: Json | undefined, path: string): string[] {
  const children = value && typeof value === 'object' ? Object.entries(value) : [];
  return [path, ...children.flatMap(([key, child]) => pathsIn(child, `${path}.${key}`))];
}

/** Whatever chose the other arguments may not also choose their bounds. */
function assertBoundsAreWritten({ name, authorArguments = [] }: Tool, call: ToolCall): void {
  const chosen = authorArguments.find(
    (one) => one in call.arguments && !call.literal.includes(one),
  );
  if (!chosen) return;
  throw new SkillrailError('denied', `Only the skill's author may set "${chosen}" of ${name}.`);
}

/** A channel that the author named, the requester, or the run's own thread. */
function goesToFixedPlace({ destination }: Tool, call: ToolCall, run: RunScope): boolean {
  if (!destination) return false;
  const place = call.arguments[destination] ?? null;
  const { requester, conversation } = run.journal.state.requested;
  if (place === null || call.literal.includes(destination)) return true;
  if (typeof place !== 'string') return false;
  const isOwnThread =
    place === conversation?.channel &&
    !!conversation.thread &&
    call.arguments.thread_ts === conversation.thread;
  return isOwnThread || isSamePerson({ id: place, email: place }, requester);
}
