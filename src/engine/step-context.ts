import type { Step } from '../catalog/skill.js';
import type { Limits } from '../core/limits.js';
import type { Clock } from '../core/ports.js';
import type { DraftState } from '../core/request.js';
import type { Secrets } from '../core/secrets.js';
import type { ToolSpec } from '../core/tool.js';
import type { Call, Outcome, RunScope } from '../gateway/call.js';
import type { Gateway } from '../gateway/gateway.js';
import { renderText, type Scope } from '../language/index.js';

export interface Engine {
  gateway: Gateway;
  /** Descriptions only: the engine cannot run a tool. */
  tools: ReadonlyMap<string, ToolSpec>;
  clock: Clock;
  limits: Limits;
  secrets: Secrets;
}

/** One pass of one step: the whole step, or one item of its `for_each`. */
export interface StepContext {
  engine: Engine;
  run: RunScope;
  scope: Scope;
  /** `notify`, or `notify[3]`. */
  key: string;
  /** For a write whose arguments are under review. */
  draft?: DraftState;
}

export function passKey({ id }: Step, index?: number | '*'): string {
  return index === undefined ? id : `${id}[${index}]`;
}

export function callKey(pass: string): string {
  return `${pass}/call`;
}

export function summaryOf({ approval }: Step, { engine, scope }: StepContext): string | undefined {
  return approval?.summary && engine.secrets.redactText(renderText(approval.summary, scope));
}

export function send(context: StepContext, call: Call): Promise<Outcome> {
  const { engine, run, key } = context;
  return engine.gateway.call(run, callKey(key), {
    ...call,
    draft: context.draft,
    summary: summaryOf(call.step, context),
  });
}
