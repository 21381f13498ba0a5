import type { Effect, ToolSpec } from '../core/tool.js';
import type { Expression, Template, ValueTemplate } from '../language/index.js';

/** Each kind of step adds its type here, with `declare module`. */
export interface StepTypes {}

export type Step = StepTypes[keyof StepTypes];

export type Stage = Step | Parallel;

export interface Parallel {
  kind: 'parallel';
  id: string;
  if?: Expression;
  steps: Step[];
}

export interface StepBase {
  id: string;
  description: string;
  outputs: string[];
  if?: Expression;
  forEach?: ValueTemplate;
  timeoutMs?: number;
  /** `attempts` counts the first. */
  retry?: { attempts: number; delayMs: number };
  /** In place of `retry`: how long passing trouble is waited for. */
  retryWithinMs?: number;
  continueOnError: boolean;
  /** A write in doubt fails the step, and waits for no person. */
  failsOnDoubt?: boolean;
  approval?: { role: string; quorum: number; expiresInMs?: number; summary?: Template };
  review?: Review;
  /** In a run's pinned skill, why today's config cannot run it. */
  fault?: string;
  traits: StepTraits;
}

export interface Review {
  /** Absent for the requester, or an admin when no person asked for the run. */
  role?: string;
  /** How many revisions may be asked for. */
  rounds: number;
  expiresInMs?: number;
}

/** What code outside a step's kind may know of the step. Plain data, and no part of its version. */
export interface StepTraits {
  /** Selects its kind. It is `call_tool` where the author wrote a tool's name. */
  action: string;
  /** `unknown` when the config lacks its tool. */
  effect: Effect | 'unknown';
  /** The name that policies know its call by. Absent if it makes no call. */
  call?: string;
  /** The templates that go into its call or its result: how others learn what it reads. */
  arguments: Record<string, ValueTemplate>;
  /** Words that may name a step outside any `{{ }}`, as in code. */
  mentions?: string[];
  /** The tools that it may call. */
  tools?: string[];
  /** The key in the config's `models` that it uses. */
  model?: string;
  /** Its result follows from the run's values alone, so a revision may work it out again. */
  pure?: true;
  /** A `review` shows its result, and not its call's arguments. It must be pure, or have `revise`. */
  draft?: true;
  /** It acts on the whole run: holds it up, or ends it with its result as the reply. */
  flow?: 'waits' | 'ends';
  /** It runs the skill's files with no sandbox, which a pack may do only if the config allows. */
  unsandboxed?: true;
}

export function stepsOf(stages: Stage[]): Step[] {
  return stages.flatMap((stage) => (stage.kind === 'parallel' ? stage.steps : [stage]));
}

export function isWrite({ traits }: Step): boolean {
  return traits.effect === 'write';
}

/** The tool whose result is the step's result, if there is one. */
export function toolOf(
  { traits }: Step,
  tools: ReadonlyMap<string, ToolSpec>,
): ToolSpec | undefined {
  return tools.get(traits.call ?? '');
}
