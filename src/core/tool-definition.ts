// The package exports what is here, so it may only ever grow.
import type { Static, TObject } from 'typebox';
import type { JsonObject } from './json.js';

/** What a module's tool is given besides its arguments. */
export interface ToolContext {
  runId: string;
  /** The same on every attempt at one call, for a service that drops repeats. */
  idempotencyKey: string;
  /** Aborts at the call's time limit, and for a read also when the run is cancelled. */
  signal: AbortSignal;
  /** The module's `settings` in the config. */
  settings: JsonObject;
  /** Goes by way of the configured proxy, and stops at `signal` unless given another. */
  fetch: typeof fetch;
}

/** With no `output` schema a tool may give anything that JSON can hold. */
export type ToolResult<O> = O extends TObject ? Static<O> : unknown;

export interface ToolDefinition<
  I extends TObject = TObject,
  O extends TObject | undefined = TObject | undefined,
> {
  name: string;
  description: string;
  /** By default `write`, which needs a rule, an approval or a confirmation. */
  effect?: 'read' | 'write';
  /** By default it takes no arguments. */
  input?: I;
  /** By default what `run` gives is the one field `result`. */
  output?: O;
  /** The field that a step's lone output takes. By default the first. */
  main?: string;
  /** A dry run answers a write with the first example's output. */
  examples?: { input: Static<I>; output: ToolResult<O> }[];
  run(input: Static<I>, context: ToolContext): ToolResult<O> | Promise<ToolResult<O>>;
  /** A few words for the checklist, such as "3 orders". Never the data itself. */
  fact?(output: ToolResult<O>, input: Static<I>): string;
  /**
   * Settles a write that may or may not have happened: `resend` when the service drops repeats,
   * or a lookup. Without it a person decides.
   */
  recover?:
    | 'resend'
    | ((input: Static<I>, context: ToolContext) => Promise<ToolResult<O> | 'absent' | 'unknown'>);
}

/** From the global registry, since a module may import another copy of the package. */
export const TOOL_MARK = Symbol.for('skillrail.tool');

/** Types a tool's functions from its schemas, and marks it as a tool among a module's exports. */
export function defineTool<I extends TObject = TObject, O extends TObject | undefined = undefined>(
  definition: ToolDefinition<I, O>,
): ToolDefinition<I, O> {
  return Object.assign(definition, { [TOOL_MARK]: true });
}
