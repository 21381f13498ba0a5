import { GATED_ACTIONS, MODEL_ACTIONS } from '../../app/step-kinds.js';
import { stepsOf, type Config, type Policy, type Skill } from '../../catalog/index.js';
import type { Hash } from '../../core/hash.js';
import type { Json, JsonObject } from '../../core/json.js';
import { toUsd } from '../../core/money.js';
import { REDACTED } from '../../core/secrets/index.js';
import type { ToolSpec } from '../../core/tool.js';
import { PLACEHOLDER } from '../../gateway/masking/placeholders.js';
import { policiesFor, type CallFacts } from '../../gateway/policies.js';
import { inspect } from '../../language/index.js';
import { pinnedSkill } from '../past/history.js';
import type { CallEvent, Recording } from '../past/recording.js';
import { turnThatAsked } from '../skill-tests/answers.js';

/** A draft's revision runs without its step's `fallback`. */
const REVISION = /\/round\d+\//;

/** Why a call cannot be evaluated, keyed as in `--json`. */
export const obstacles = {
  dropped: 'retention has dropped their content',
  unknown_tool: 'their tool no longer exists',
  not_heard: 'they were refused before any policy saw them',
  masked: 'a rule reads an argument that the log holds only masked',
  broken_skill: 'the skill that made them no longer compiles',
};
export type SkipReason = keyof typeof obstacles;

/** Rebuilds the facts that a policy rule sees, for a past call. */
export class PastFacts {
  readonly #config: Config;
  readonly #tools: ToolSpec[];
  readonly #policies: Policy[];
  readonly #pinned = new Map<Hash, Skill | undefined>();

  constructor(config: Config, tools: ToolSpec[], policies: Policy[]) {
    this.#config = config;
    this.#tools = tools;
    this.#policies = policies;
  }

  async of(run: Recording, callEvent: CallEvent): Promise<CallFacts | SkipReason> {
    const { type, tool, step: id, key, sql, checks, circumstances } = callEvent;
    const { skill, plan, budget, timezone } = run.state.requested;
    if (type === 'call.refused' && !circumstances && checks.length === 0) return 'not_heard';
    const spec = this.#tools.find(({ name }) => name === tool);
    const isModel = MODEL_ACTIONS.includes(tool);
    if (!spec && !GATED_ACTIONS.includes(tool)) return 'unknown_tool';

    const logged = await run.read<JsonObject>(callEvent.arguments);
    const args = { ...logged, ...spec?.impliedArguments?.(logged) };
    if (this.#argumentsRead(tool).some((name) => isMasked(args, name, isModel))) return 'masked';

    const isAgentCall = !!turnThatAsked(key);
    const hasFallback = (isModel || isAgentCall) && (await this.#hasFallback(run, callEvent));
    if (hasFallback === undefined) return 'broken_skill';
    return {
      tool,
      arguments: args,
      sql,
      underlying: spec?.underlyingCalls?.(logged),
      skill: skill.name,
      step: {
        id,
        action: isAgentCall ? 'run_agent' : spec ? 'call_tool' : tool,
        has_fallback: hasFallback,
        in_finally: plan.some((step) => step.id === id && step.cleanup),
      },
      cost: { spent: toUsd(circumstances?.spent ?? callEvent.spent), budget: toUsd(budget.cost) },
      timezone,
      ...(await run.policyContextOf(callEvent)),
    };
  }

  /** The argument names that rules read. Undefined means all arguments. */
  #argumentsRead(tool: string): (string | number | undefined)[] {
    return policiesFor(this.#policies, tool)
      .flatMap(({ rules }) => rules.flatMap(({ condition }) => inspect(condition).references))
      .filter(({ path }) => path[0] === 'arguments')
      .map(({ path }) => path[1]);
  }

  async #hasFallback(run: Recording, { step: id, key }: CallEvent): Promise<boolean | undefined> {
    const { hash } = run.state.requested.skill;
    if (!this.#pinned.has(hash))
      this.#pinned.set(hash, await pinnedSkill(run, this.#config, this.#tools));
    const skill = this.#pinned.get(hash);
    if (!skill) return undefined;
    const step = stepsOf([...skill.steps, ...skill.finally]).find((one) => one.id === id);
    return step?.kind === 'model' && !!step.fallback && !REVISION.test(key);
  }
}

/** Rules see a prompt unmasked, but the log has it masked or, if it was blocked, not at all. */
function isMasked(args: JsonObject, name: string | number | undefined, isModel: boolean): boolean {
  const value: Json = name === undefined ? args : (args[name] ?? null);
  const text = JSON.stringify(value);
  return text.includes(REDACTED) || (isModel && (!args.model || text.search(PLACEHOLDER) >= 0));
}
