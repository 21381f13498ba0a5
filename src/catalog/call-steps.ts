import type { Json, JsonObject } from '../core/json.js';
import type { Effect } from '../core/tool.js';
import type { Expression, Template, ValueTemplate } from '../language/index.js';
import type { Step, StepBase } from './step.js';

// The steps whose own fields the gateway reads to make their calls. Other kinds declare their types in steps/.
declare module './step.js' {
  interface StepTypes {
    tool: ToolStep;
    script: ScriptStep;
    model: ModelStep;
  }
}

export interface ToolStep extends StepBase {
  kind: 'tool';
  tool: string;
  /** All but the tool's `sqlArguments`. */
  arguments: Record<string, ValueTemplate>;
  sql: Record<string, Template>;
}

export interface ScriptStep extends StepBase {
  kind: 'script';
  /** A key of the source's `files`. */
  script: string;
  args: ValueTemplate[];
  /** Variables with values that the skill gives. */
  env: Record<string, Template>;
  /** Variables passed through from the bot's own environment. */
  inheritEnv: string[];
  effect: Effect;
  exitCodes: Record<string, string>;
}

export interface ModelStep extends StepBase {
  kind: 'model';
  action: 'ai_generate' | 'ai_analyze' | 'ai_review' | 'run_agent';
  /** A key of the config's `models`. */
  model: string;
  prompt: Template;
  /** `context.include`, less `context.exclude` and whatever the prompt already prints whole. */
  context: ContextItem[];
  contextMaxTokens?: number;
  maxTokens?: number;
  temperature?: number;
  outputSchema?: JsonObject;
  verify?: Verify;
  /** Whether its figures are traced: unless `verify.numbers` is false. */
  traced: boolean;
  fallback?: Template;
  contracts: Contract[];
  /** Present for `run_agent`. */
  agent?: Agent;
}

export type AgentStep = ModelStep & { agent: Agent };

export function isAgentStep(step: Step): step is AgentStep {
  return step.kind === 'model' && !!step.agent;
}

export interface Contract {
  name: string;
  text: string;
}

export interface Agent {
  name: string;
  instructions: string;
  /** The read tools that both its file and the skill allow. */
  tools: AgentTool[];
  /** Includes the turn in which it concludes. */
  maxTurns: number;
  /** Its share of the run's cost and calls, from 0 to 1. */
  budgetShare: number;
}

/** `arguments` and `sql` are those that the agent's file pins. */
export interface AgentTool extends Pick<ToolStep, 'tool' | 'arguments' | 'sql'> {
  /** The arguments that the model may not give. */
  withheld: string[];
  /** The arguments that it must pick from a list. */
  choices: Record<string, Json[]>;
  /** The pattern arguments that the model may write freely. In others, its text is one literal value. */
  modelWrites: string[];
}

/** What a model's answer must pass. */
export interface Verify {
  /** Whether a figure that is not traced fails it. */
  numbers: boolean;
  sections: string[];
  /** In characters. */
  maxLength?: number;
}

/** `doc` is the text of a file under `_docs/`. */
export type ContextItem = { label: string } & (
  { value: Expression } | { file: string } | { doc: string }
);
