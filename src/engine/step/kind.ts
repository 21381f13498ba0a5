import type { TSchema } from 'typebox';
import type { StepDefinition } from '../../catalog/compile/step-definition.js';
import type { Step } from '../../catalog/skill.js';
import type { Json } from '../../core/json.js';
import type { Call, Done, Outcome } from '../../gateway/call.js';
import type { RunState } from '../../store/run-state/index.js';
import type { Engine, StepContext } from './context.js';

/** All that the catalog and the engine know of one kind of step. `app/step-kinds.ts` lists them. */
export type StepKind<S = Step, Keys extends TSchema = TSchema> = StepDefinition<S, Keys> &
  StepRunner<S>;

/** What the engine needs of a step kind. */
export type StepRunner<S> = (MakesOneCall<S> | RunsItself<S>) & StepHooks<S>;

/** A kind whose step is one gateway call. The engine sends it, and plans it ahead if it writes. */
interface MakesOneCall<S> {
  call(step: S, context: StepContext): Promise<Call>;
}

interface RunsItself<S> {
  /**
   * Runs one iteration. It is run again after each wait or restart, so it reads back its calls,
   * requests and timers, whose keys start with `context.key`. The outcome's `fact` is the step's
   * line in the checklist.
   */
  run(step: S, context: StepContext): Promise<Outcome>;
}

interface StepHooks<S> {
  /** Makes the result again to meet a reviewer's feedback, oldest first. */
  revise?(
    this: void,
    step: S,
    context: StepContext,
    draft: Json,
    feedback: string[],
  ): Promise<Outcome>;
  /** Marks the result's untraced figures. By default, those of `traits.arguments` are looked for. */
  mark?(step: S, context: StepContext, result: Pick<Done, 'value' | 'origin'>): Promise<Json>;
  /** What the checklist says of a whole loop, after its count of items. */
  loopFacts?(step: S, state: RunState): string[];
}

export function kindOf({ stepKinds }: Engine, { traits }: Step): StepKind {
  const kind = stepKinds.find(({ actions }) => Object.hasOwn(actions, traits.action));
  if (!kind) throw new Error(`No step kind has the action "${traits.action}".`);
  return kind;
}
