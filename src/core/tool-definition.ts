// This file is public API, so changes must only add to it.
import type { Static, TObject } from 'typebox';
import type { JsonObject } from './json.js';

/** What a module's tool is given besides its arguments. */
export interface ToolContext {
  runId: string;
  /** The same on every attempt at one call, for a service that drops repeats. */
  idempotencyKey: string;
  /** Aborts at the call's time limit. For a read, also aborts when the run is cancelled. */
  signal: AbortSignal;
  /** The module's `settings` in the config. */
  settings: JsonObject;
  /** Uses the configured proxy, and aborts with `signal` unless given another. */
  fetch: typeof fetch;
}

/** Without an `output` schema, a tool may return any JSON value. */
export type ToolResult<O> = O extends TObject ? Static<O> : unknown;

export interface ToolDefinition<
  I extends TObject = TObject,
  O extends TObject | undefined = TObject | undefined,
> {
  name: string;
  description: string;
  /** By default `write`, which needs a rule, an approval or a confirmation. */
  effect?: 'read' | 'write';
  /** By default the tool takes no arguments. */
  input?: I;
  /** By default the return value of `run` becomes the one field `result`. */
  output?: O;
  /** The field that a step with a single output receives. By default the first. */
  main?: string;
  /** In a dry run, a write returns the first example's output. */
  examples?: { input: Static<I>; output: ToolResult<O> }[];
  run(input: Static<I>, context: ToolContext): ToolResult<O> | Promise<ToolResult<O>>;
  /** A few words for the checklist, such as "3 orders". Never the data itself. */
  fact?(output: ToolResult<O>, input: Static<I>): string;
  /**
   * Settles a write that may or may not have happened: `resend` if the service drops repeats, or
   * else a lookup. Without `recover`, a person decides.
   */
  recover?:
    | 'resend'
    | ((input: Static<I>, context: ToolContext) => Promise<ToolResult<O> | 'absent' | 'unknown'>);
}

/** A registered symbol, since a module may import another copy of the package. */
export const TOOL_MARK = Symbol.for('skillrail.tool');

/** Types a tool's functions from its schemas, and marks it as a tool among a module's exports. */
export function defineTool<I extends TObject = TObject, O extends TObject | undefined = undefined>(
  definition: ToolDefinition<I, O>,
): ToolDefinition<I, O> {
  return Object.assign(definition, { [TOOL_MARK]: true });
}
