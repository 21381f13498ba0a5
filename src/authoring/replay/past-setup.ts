import { isAgentStep, type Step } from '../../catalog/index.js';
import type { Promotion } from '../../core/autonomy.js';
import type { ToolDefinition } from '../../core/model.js';
import type { ToolSpec } from '../../core/tool.js';
import { AutonomyStore } from '../../features/autonomy/store.js';
import { promotionsFor } from '../../gateway/step-approval.js';
import type { Store } from '../../store/index.js';
import type { Recording } from '../past/recording.js';

/** The promotions in force when each of the run's steps began. */
export async function pastPromotions(store: Store, { state }: Recording): Promise<Promotion[]> {
  const { requested, steps, ended } = state;
  const inForce = new Map<string, Promotion>();
  const changes = await new AutonomyStore(store.context).changes(Number.MAX_SAFE_INTEGER);
  for (const { skill, step, hash, level, at } of changes.toReversed()) {
    if (skill !== requested.skill.name || at > (steps.get(step)?.startedAt ?? 0)) continue;
    if (level) inForce.set(`${step} ${hash}`, { skill, step, hash, level });
    // A run that fails demotes its steps as it ends.
    else if (at !== ended?.at) inForce.delete(`${step} ${hash}`);
  }
  const levels = promotionsFor(state, [...inForce.values()]);
  return [...inForce.values()].flatMap((promotion) => {
    const level = levels.get(promotion.step);
    return level ? { ...promotion, level } : [];
  });
}

/** Limits agents to the tools that the past run had. Offline, every connector looks set up. */
export async function limitAgentTools(
  past: Recording,
  tools: ToolSpec[],
): Promise<(step: Step) => Step> {
  const available = new Set(tools.filter(({ needs }) => !needs).map(({ name }) => name));
  for (const turn of past.callEvents.filter(({ tool }) => tool === 'run_agent')) {
    const offered = await past.read<{ tools?: ToolDefinition[] }>(turn.arguments);
    for (const { name } of offered.tools ?? []) available.add(name);
  }
  return (step) => {
    if (!isAgentStep(step)) return step;
    const granted = step.agent.tools.filter(({ tool }) => available.has(tool));
    return { ...step, agent: { ...step.agent, tools: granted } };
  };
}
