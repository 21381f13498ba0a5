import { stepsOf, type Skill } from '../catalog/index.js';
import type { TriggerContext } from '../core/alert.js';
import type { RunRequested } from '../core/events.js';
import type { JsonObject } from '../core/json.js';
import { queuePosition } from '../core/priority.js';
import { zonedIso } from '../core/time.js';
import { postingToolsOf } from '../core/tool.js';
import { isCleanupWrite } from '../engine/finally/owed.js';
import { initialScope } from '../engine/step/scope.js';
import { startRenderer } from '../gateway/renderer.js';
import { jsonBlob } from '../store/log/blobs.js';
import type { NewRun } from '../store/runs/new-run.js';
import type { ServiceParts } from './parts.js';

export interface NewRunOptions extends Pick<
  RunRequested,
  | 'requester'
  | 'via'
  | 'conversation'
  | 'dryRun'
  | 'parent'
  | 'privateSources'
  | 'automatic'
  | 'refusal'
  | 'unattended'
  | 'ignoresPause'
> {
  skill: Skill;
  /** Already validated. */
  inputs: JsonObject;
  dedupeKey: string;
  trigger?: TriggerContext;
  replaces?: NewRun['replaces'];
}

export async function newRun(
  {
    config,
    clock,
    ids,
    holder,
    tools,
  }: Pick<ServiceParts, 'config' | 'clock' | 'ids' | 'holder' | 'tools'>,
  { skill, inputs, dedupeKey, trigger, replaces, ...how }: NewRunOptions,
): Promise<NewRun> {
  const { name, version, hash, description, emoji, constraints } = skill;
  const id = ids.next();
  const [inputsBlob, triggerBlob] = [jsonBlob(inputs), trigger && jsonBlob(trigger)];
  const requested: RunRequested = {
    type: 'run.requested',
    skill: { name, version, hash, description, emoji },
    plan: planOf(skill, tools),
    inputs: inputsBlob.hash,
    trigger: triggerBlob?.hash,
    now: zonedIso(clock.now(), config.timezone),
    timezone: config.timezone,
    budget: { timeMs: constraints.timeMs, cost: constraints.cost, calls: constraints.calls },
    replyTo: skill.replyTo,
    onFailure: how.dryRun ? undefined : skill.onFailure,
    ...how,
  };
  if (skill.concurrencyKey && !how.dryRun && !how.refusal) {
    requested.concurrencyKey = await startRenderer(clock, config.limits, skill).text(
      skill.concurrencyKey,
      initialScope(id, requested, inputs, trigger),
    );
  }
  return {
    id,
    dedupeKey,
    requested,
    ...queuePosition(requested, trigger),
    blobs: triggerBlob ? [inputsBlob, triggerBlob] : [inputsBlob],
    skill: jsonBlob(skill.source),
    reserve: how.via === 'cli' ? holder : undefined,
    maxQueued: config.limits.queued_runs,
    postingTools: postingToolsOf(tools),
    replaces,
  };
}

function planOf(skill: Skill, tools: ServiceParts['tools']): RunRequested['plan'] {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  return [
    ...stepsOf(skill.steps).map(({ id, description }) => ({ id, description })),
    ...stepsOf(skill.finally).map((step) => ({
      id: step.id,
      description: step.description,
      cleanup: true as const,
      writes: isCleanupWrite(step, byName),
    })),
  ];
}
