import type { Static, TSchema } from 'typebox';
import type { ToolSpec } from '../../core/tool.js';
import type { StepSchemas } from '../schemas/published/steps.js';
import type { Step, StepBase, StepTraits } from '../skill.js';
import type { YamlNode } from '../yaml/node.js';
import type { CompileContext } from './context.js';

/** What a kind adds to the keys that every step has. Its fields, in order, make the step's version. */
export type OwnFields<S> = Omit<S, keyof StepBase> & { traits?: Partial<StepTraits> };

/** What the catalog needs of a step kind. */
export interface StepDefinition<S = Step, Keys extends TSchema = TSchema> extends StepSchemas {
  actions: Record<string, Keys>;
  /** Its steps call the gateway under their action's name, which policies and constraints may use. */
  gated?: true;
  /** Reports mistakes on the nodes. Any key may be absent, having failed the schema. */
  compile(node: YamlNode<Static<Keys>>, context: CompileContext): OwnFields<S>;
  /** For the one kind that takes a tool's name as its action: the keys of such a step. */
  shorthand?(tool: ToolSpec): TSchema;
}

export function gatedActions(kinds: readonly StepDefinition[]): string[] {
  return kinds.flatMap(({ gated, actions }) => (gated ? Object.keys(actions) : []));
}
