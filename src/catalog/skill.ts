import type { Budget } from '../core/events.js';
import type { Hash } from '../core/hash.js';
import type { Json } from '../core/json.js';
import type { Numeric } from '../core/numbers.js';
import type { Effect } from '../core/tool.js';
import type { Template } from '../language/index.js';
import type { Rule } from './policy.js';
import { stepsOf, type Stage, type Step } from './step.js';
import type { FollowUp, Trigger } from './trigger.js';

export * from './call-steps.js';
export * from './step.js';

/** Everything that a skill was read from. A run pins it, so an edit never changes a run. */
export interface SkillSource {
  name: string;
  yaml: string;
  /** The templates, context files and scripts that it names, by the name it uses. */
  files: Record<string, string>;
}

export interface Skill {
  name: string;
  description: string;
  version: string;
  author?: string;
  emoji?: string;
  /** Who may run it. May hold `everyone`. */
  roles: string[];
  inputs: Input[];
  /** The names of the step outputs that make the reply. Empty means the last step's. */
  outputs: string[];
  steps: Stage[];
  finally: Stage[];
  /** For each output name that only one step declares, that step's id. */
  shortNames: Record<string, string>;
  constraints: Constraints;
  policies: SkillRule[];
  concurrencyKey?: Template;
  triggers: Trigger[];
  followUps: FollowUp[];
  /** The channel to tell when a run fails. */
  onFailure?: string;
  /** Whether any step changes something outside Slack. */
  writes: boolean;
  /** What the config lacks for its tools. */
  needs: Need[];
  replyTo: 'channel' | 'dm';
  userInvocable: boolean;
  /** Whether a model may be shown it, to suggest it. */
  modelInvocable: boolean;
  source: SkillSource;
  /** The SHA-256 of `JSON.stringify(source)`. */
  hash: Hash;
}

export interface Need {
  /** The missing setting, from the tool's `needs`. */
  setting: string;
  effect: Effect;
  /** The step has no `if` and no `on_error: continue`, so no run can complete without it. */
  isEssential: boolean;
}

export type InputType =
  'string' | 'text' | 'integer' | 'number' | 'boolean' | 'date' | 'user' | 'channel' | 'list';

export interface Input {
  name: string;
  type: InputType;
  label: string;
  description?: string;
  required: boolean;
  default?: Json;
  options?: { label: string; value: string | Numeric | boolean }[];
  allowOther: boolean;
  /** Bounds on a number, a date, or the length of a text or list. */
  min?: number | string;
  max?: number | string;
  pattern?: string;
}

export function mustBeGiven(input: Input): boolean {
  return input.required && input.default === undefined;
}

export interface Constraints extends Budget {
  /** Absent when every tool is allowed. */
  allowedTools?: string[];
  /** Tools and actions, with `database_write` spelled out. */
  forbidden: string[];
  requiredApprovals: { tool: string; role: string }[];
}

/** One of a skill's own `policies`. */
export interface SkillRule extends Rule {
  name: string;
  /** The ids of the steps that its condition reads. */
  judges: string[];
  /** The top-level stage after which it is checked; absent when it reads no step. */
  after?: string;
}

/** The skill's steps in order, `finally` included. */
export function allSteps(skill: Skill): Step[] {
  return stepsOf([...skill.steps, ...skill.finally]);
}
