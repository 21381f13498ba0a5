import { checkArguments } from '../../catalog/index.js';
import type { Artifact } from '../../core/artifact.js';
import type { Conversations } from '../../core/conversations.js';
import { SkillrailError } from '../../core/errors.js';
import { isContainer, type Json, type JsonObject } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import type { PastRuns } from '../../core/past-runs.js';
import type { Identity } from '../../core/people.js';
import type { Chat, Post } from '../../core/ports.js';
import type { Secrets } from '../../core/secrets/index.js';
import type { ReadThread } from '../../core/threads.js';
import type { Inspection, Tool, ToolContext } from '../../core/tool.js';
import type { RunState } from '../../store/run-state/index.js';
import { runArtifacts } from '../artifacts.js';
import type { RunScope, ToolCall } from '../call.js';
import type { Operation, Result } from '../operation.js';
import { shownCall } from '../shown.js';
import { Destination } from './destination.js';

export interface ToolDependencies {
  tools: ReadonlyMap<string, Tool>;
  chat: Chat;
  pastRuns: (asking: RunState, reader: Identity, skills?: string[]) => Promise<PastRuns>;
  readThread: ReadThread;
  conversations: Conversations;
  secrets: Secrets;
  limits: Limits;
}

export function toolOperation(
  { tools, chat, pastRuns, readThread, conversations, secrets, limits }: ToolDependencies,
  run: RunScope,
  key: string,
  call: ToolCall,
): Operation {
  const tool = tools.get(call.tool);
  if (!tool)
    throw new SkillrailError('not_configured', `The tool ${call.tool} is no longer installed.`);
  const input = checkArguments(tool, call.arguments);
  assertAuthorArguments(tool, call);
  const shown = shownCall(input, call.marked, tool.prose?.(input));
  const sent = shown?.arguments ?? input;
  const runId = run.journal.state.id;
  const artifacts: Artifact[] = [];
  const patterns = (tool.patternArguments ?? [])
    .flatMap((name) => pathsIn(input[name], name))
    .flatMap((path) => {
      const apart = call.apart(path);
      return apart ? [[path, apart] as const] : [];
    });

  const destination = Destination.of(tool, call, run);
  // Names the writer so that delivery can check access again: this process may have no Slack.
  const withWriter = async (post: Post): Promise<Post> => {
    const { id, standing } = run.journal.state.requested.requester;
    return (await destination?.chosen()) ? { ...post, writer: { id, standing } } : post;
  };
  const assertMayPost = async (): Promise<Inspection> => {
    const chosen = await destination?.chosen();
    if (chosen) await conversations.assertMayWrite(await run.identity(), chosen);
    return {};
  };

  const context = (signal: AbortSignal): ToolContext => ({
    runId,
    key,
    idempotencyKey: `${runId}/${key}`,
    pageKey: run.journal.state.calls.get(key)?.started.pageKey,
    signal,
    sql: call.sql,
    patterns: Object.fromEntries(patterns),
    artifacts: runArtifacts(run.journal, artifacts),
    chat: {
      async send(id, postKey, post) {
        // Commits the file first, since delivery may read it from the store at once.
        if (post.file) await run.journal.commit();
        return chat.send(id, postKey, await withWriter(secrets.redact(post)));
      },
    },
    pastRuns: async (skills) => pastRuns(run.journal.state, await run.identity(), skills),
    readThread: async (query) => readThread(await run.identity(), query),
    limits,
  });
  const toResult = (output: Record<string, unknown>): Result => ({
    value: output as JsonObject,
    fact: tool.fact?.(output, input),
    artifacts: artifacts.splice(0),
    source: tool.source?.(output, input),
  });
  const { recover } = tool;

  return {
    name: tool.name,
    effect: tool.effect,
    arguments: input,
    shown,
    policyArguments: { ...input, ...tool.impliedArguments?.(input) },
    underlying: tool.underlyingCalls?.(input),
    counted: true,
    timeLimit: 'tool_timeout',
    exempt: !!destination?.isFixed && !destination.leavesPrivateSource,
    page: tool.page?.(input),
    example: tool.examples[0]?.output as JsonObject | undefined,
    inspect: destination
      ? assertMayPost
      : tool.inspect && (async (signal) => (await tool.inspect?.(input, context(signal))) ?? {}),
    execute: async (signal, answer) =>
      toResult(await answer(() => tool.run(sent, context(signal)))),
    recover:
      typeof recover === 'function'
        ? async (signal) => {
            const found = await recover(sent, context(signal));
            return typeof found === 'string' ? found : toResult(found);
          }
        : recover,
  };
}

/** The paths of a value and of everything nested in it. */
function pathsIn(value: Json | undefined, path: string): string[] {
  const children = isContainer(value) ? Object.entries(value) : [];
  return [path, ...children.flatMap(([key, child]) => pathsIn(child, `${path}.${key}`))];
}

/** Arguments that bound a call must be literals, so that no input or model can widen them. */
function assertAuthorArguments({ name, authorArguments = [] }: Tool, call: ToolCall): void {
  const chosen = authorArguments.find(
    (one) => one in call.arguments && !call.literal.includes(one),
  );
  if (!chosen) return;
  throw new SkillrailError('denied', `Only the skill's author may set "${chosen}" of ${name}.`);
}
