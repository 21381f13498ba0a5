import { isAgentStep, type Step } from '../../catalog/index.js';
import type { Promotion } from '../../core/autonomy.js';
import type { ToolDefinition } from '../../core/model.js';
import type { ToolSpec } from '../../core/tool.js';
import { AutonomyStore } from '../../features/autonomy/store.js';
import { promotionsFor } from '../../gateway/step-approval.js';
import type { Store } from '../../store/index.js';
import type { Recording } from '../past/recording.js';

/** Those that its steps had when they began. */
export async function promotionsThen(store: Store, { state }: Recording): Promise<Promotion[]> {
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

/** Offline, an agent would be offered the tools of connectors that were never set up. */
export async function withToolsOnOffer(
  past: Recording,
  tools: ToolSpec[],
): Promise<(step: Step) => Step> {
  const onOffer = new Set(tools.filter(({ needs }) => !needs).map(({ name }) => name));
  for (const turn of past.hearings.filter(({ tool }) => tool === 'run_agent')) {
    const offered = await past.read<{ tools?: ToolDefinition[] }>(turn.arguments);
    for (const { name } of offered.tools ?? []) onOffer.add(name);
  }
  return (step) => {
    if (!isAgentStep(step)) return step;
    const granted = step.agent.tools.filter(({ tool }) => onOffer.has(tool));
    return { ...step, agent: { ...step.agent, tools: granted } };
  };
}
