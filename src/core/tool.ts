import type { Static, TObject } from 'typebox';
import type { Artifacts } from './artifact.js';
import type { Source } from './conversations.js';
import type { JsonObject } from './json.js';
import type { Limits } from './limits.js';
import type { PastRuns } from './past-runs.js';
import type { Chat } from './ports.js';
import type { SqlFacts, SqlText } from './sql.js';
import type { Thread, ThreadQuery } from './threads.js';

export type Effect = 'read' | 'write';

/** The arguments of a call that people will read. Untraced figures are marked only in these. */
export interface Prose {
  /** The arguments to mark. `comments.message` means that field of each comment. */
  marked: string[];
  /** The argument to which the legend is appended. */
  legend: string;
  /**
   * Arguments that must stay exact, each with the name under which the legend lists its figures.
   */
  named?: Record<string, string>;
}

/** An equivalent call of another tool, for part of what this call does. */
export interface UnderlyingCall {
  tool: string;
  arguments: JsonObject;
}

/** The part of a tool that validation, policies, dry runs and the reference use. */
export interface ToolSpec<I extends TObject = TObject, O extends TObject = TObject> {
  name: string;
  description: string;
  effect: Effect;
  /** The gateway validates arguments against this schema and fills in its defaults. */
  input: I;
  output: O;
  /** The result's field that a step with a single output receives, whatever that output's name. */
  main: string;
  /** In a dry run, a write returns the first example's output. */
  examples: { input: Static<I>; output: Static<O> }[];
  /** Arguments that are SQL, in which every `{{ }}` becomes a bound parameter. */
  sqlArguments?: string[];
  /** Arguments with a syntax of their own, in which the tool treats every `{{ }}` as data. */
  patternArguments?: string[];
  /** Arguments that limit the call, so the skill must give them literally, with no `{{ }}`. */
  authorArguments?: string[];
  /**
   * Why these arguments cannot be combined, as the rest of a sentence that starts with the tool's
   * name.
   */
  combinationProblem?(given: string[]): string | undefined;
  /** Extra values that policy rules can read under `arguments`. */
  impliedArguments?(input: JsonObject): JsonObject;
  /**
   * Rules and constraints on the returned tools also apply to this call, so it cannot bypass them.
   */
  underlyingCalls?(input: JsonObject): UnderlyingCall[];
  /**
   * For a Slack post, the argument that names the channel. A fixed channel needs no confirmation.
   */
  destination?: string;
  /** The config that the tool lacks, such as `connectors.loki`. Absent once it is configured. */
  needs?: string;
}

export interface ToolContext {
  runId: string;
  /** The call's place in its run, the same on every attempt. */
  key: string;
  /** The run id and the key together, for services that drop a repeated request. */
  idempotencyKey: string;
  /** The deduplication key for a page in an alert's run. It replaces the key in the arguments. */
  pageKey?: string;
  /** Aborts at the call's time limit. For a read, also aborts when the run is cancelled. */
  signal: AbortSignal;
  /**
   * The SQL arguments, split from their values. Execute only these: the strings in `input` have the
   * values written in, and are for people and policies to read.
   */
  sql: Record<string, SqlText>;
  /** The pattern arguments, split around their values. `parts` has one more item than `values`. */
  patterns?: Record<string, { parts: string[]; values: string[] }>;
  artifacts: Artifacts;
  chat: Chat;
  /** Returns only the runs that this run's requester may see. */
  pastRuns(skills?: string[]): Promise<PastRuns>;
  /** Reads only a thread that the requester can see. */
  readThread(query: ThreadQuery): Promise<Thread>;
  limits: Limits;
}

/** Describes a call that pages someone, so that the page can be resolved when its alert is. */
export interface PageRequest {
  /** Pages with one key join one open incident. */
  key?: string;
  /**
   * The call that resolves the page. Fields of the page's result replace arguments of the same
   * name.
   */
  resolve: { tool: string; arguments: JsonObject; keyArgument: string };
}

/** What a tool can tell of a call without making it. */
export interface Inspection {
  sql?: SqlFacts;
  /** The result will be sample data, and is labelled so. */
  sample?: boolean;
}

export interface Tool<I extends TObject = TObject, O extends TObject = TObject> extends ToolSpec<
  I,
  O
> {
  /** Runs before policies do. Throwing `denied` refuses the call. */
  inspect?(input: Static<I>, context: ToolContext): Promise<Inspection>;
  run(input: Static<I>, context: ToolContext): Promise<Static<O>>;
  prose?(input: Static<I>): Prose;
  /**
   * Marks a write as a page. Once the run's alert resolves, a sent page is resolved, and no more
   * are sent.
   */
  page?(input: Static<I>): PageRequest;
  /** A few words for the checklist, such as "1,240 rows". Never the data itself. */
  fact?(output: Static<O>, input: Static<I>): string;
  /** The Slack conversation that the result was read from, which decides who may see it. */
  source?(output: Static<O>, input: Static<I>): Source;
  /**
   * Settles a write that may or may not have happened: `resend` if the service drops repeats, or
   * else a lookup that finds the result. Without `recover`, a person decides.
   */
  recover?: 'resend' | Recover<I, O>['lookup'];
}

// A method, whose parameters are bivariant, so that a tool with specific schemas is still a `Tool`.
interface Recover<I extends TObject, O extends TObject> {
  lookup(input: Static<I>, context: ToolContext): Promise<Static<O> | 'absent' | 'unknown'>;
}

/** Types a tool's functions from its schemas. */
export function defineTool<I extends TObject, O extends TObject>(tool: Tool<I, O>): Tool {
  return tool as unknown as Tool;
}

/** The names of the tools whose only write is a post to Slack. */
export function postingToolsOf(tools: Iterable<ToolSpec>): string[] {
  return [...tools].filter(({ destination }) => destination).map(({ name }) => name);
}
