import type { Step } from '../../catalog/skill.js';
import { StateUnavailable, toRunError, expectedError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import { carryMarks } from '../../core/marks/carry.js';
import { showMarks } from '../../core/marks/show.js';
import type { Clock } from '../../core/ports.js';
import type { DraftState } from '../../core/request.js';
import type { Secrets } from '../../core/secrets/index.js';
import type { ToolSpec } from '../../core/tool.js';
import type { BatchItem, Outcome, RunScope, Stopped } from '../../gateway/call.js';
import type { Gateway } from '../../gateway/gateway.js';
import { runRenderer } from '../../gateway/renderer.js';
import type { Roles } from '../../gateway/roles.js';
import type { RunHooks } from '../../gateway/run-hooks.js';
import type { Scope, Template } from '../../language/index.js';
import type { Renderer } from '../../sandbox/render/renderer.js';
import { LeaseLost } from '../../store/log/writer.js';
import type { StepKind } from './kind.js';
import type { Variables } from './scope.js';

export interface Engine {
  gateway: Gateway;
  stepKinds: readonly StepKind[];
  hooks: readonly RunHooks[];
  roles: Roles;
  /** Descriptions only: the engine cannot run a tool. */
  tools: ReadonlyMap<string, ToolSpec>;
  clock: Clock;
  limits: Limits;
  secrets: Secrets;
}

/** A run that a worker is executing. */
export interface ActiveRun {
  engine: Engine;
  run: RunScope;
  variables: Variables;
  /** Whether the worker asks to release the run. Checked between steps and between items. */
  shouldHandBack: () => boolean;
}

/** One iteration of a step: the whole step, or one item of its `for_each`. */
export interface StepContext {
  engine: Engine;
  run: RunScope;
  scope: Scope;
  /** The marked copy of `scope`, once a step has made an untraced figure. */
  marked?: Scope;
  /** `notify`, or `notify[3]`. */
  key: string;
  /** Set for a write whose arguments are under review. */
  draft?: DraftState;
  /** Set for a loop's first write: the writes that follow it. */
  batch?: BatchItem[];
}

export type Perform = (context: StepContext) => Promise<Outcome>;

/** `*` stands for every item of a list that is not known yet. */
export function itemKey(loop: string, index: number | '*'): string {
  return `${loop}[${index}]`;
}

export function callKey(iteration: string): string {
  return `${iteration}/call`;
}

/** Evaluates templates and expressions within the run's limits, and the step's `timeout`. */
export function rendererFor(
  { engine, run }: Pick<StepContext, 'engine' | 'run'>,
  step?: Step,
): Renderer {
  return runRenderer(engine, run, step);
}

type Scopes = Pick<StepContext, 'scope' | 'marked'>;

/** Repeats work on the marked scope, for `carryMarks`. On failure, returns all marked step results. */
export async function rerun<Context extends Scopes>(
  context: Context,
  work: (marked: Context) => Promise<Json>,
): Promise<Json | undefined> {
  const { marked } = context;
  if (!marked) return undefined;
  try {
    return await work({ ...context, scope: marked, marked: undefined });
  } catch (error) {
    expectedError(error);
    return marked.steps;
  }
}

/** A text that only people read, with its marks in it. */
export async function textForPeople(
  render: Renderer,
  template: Template,
  context: Scopes & Pick<StepContext, 'engine'>,
): Promise<string> {
  const work = ({ scope }: Scopes): Promise<string> => render.text(template, scope);
  const text = context.engine.secrets.redactText(await work(context));
  return showMarks(carryMarks(text, await rerun(context, work)));
}

export async function summaryOf(step: Step, context: StepContext): Promise<string | undefined> {
  const template = step.approval?.summary;
  return template && textForPeople(rendererFor(context, step), template, context);
}

/** Turns an error thrown by a step into its outcome. */
export function stoppedBy({ secrets }: Engine, error: unknown): Stopped {
  // These errors are temporary, so the run is claimed again later. Any other would recur.
  if (error instanceof LeaseLost || error instanceof StateUnavailable) throw error;
  return { kind: 'stopped', error: secrets.redact(toRunError(error)) };
}
