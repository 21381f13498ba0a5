import { checkInputs, stepsOf, type Skill } from '../catalog/index.js';
import { SkillrailError } from '../core/errors.js';
import type { RunRequested } from '../core/events.js';
import type { RunId } from '../core/run.js';
import { zonedIso } from '../core/time.js';
import { count } from '../core/wording.js';
import { openingScope } from '../engine/scope.js';
import { renderText } from '../language/index.js';
import { jsonBlob } from '../store/blobs.js';
import type { ServiceParts } from './parts.js';
import type { RunRequest } from './service.js';
import { admit } from './skills.js';

export async function startRun(parts: ServiceParts, request: RunRequest): Promise<RunId> {
  const { config, store, secrets, clock, ids, holder } = parts;
  const { actor, conversation } = request;
  const { skill, requester } = await admit(parts, request.skill, actor);
  const inputs = secrets.redact(checkInputs(skill, request.inputs, config.limits));
  const inputsBlob = jsonBlob(inputs);
  const { name, version, hash, description, emoji, constraints } = skill;

  const id = ids.next();
  const requested: RunRequested = {
    type: 'run.requested',
    skill: { name, version, hash, description, emoji },
    plan: planOf(skill),
    requester,
    via: actor.via,
    inputs: inputsBlob.hash,
    now: zonedIso(clock.now(), config.timezone),
    timezone: config.timezone,
    budget: { timeMs: constraints.timeMs, cost: constraints.cost, calls: constraints.calls },
    replyTo: skill.replyTo,
    conversation,
  };
  if (request.dryRun) requested.dryRun = true;
  else if (skill.concurrencyKey)
    requested.concurrencyKey = renderText(
      skill.concurrencyKey,
      openingScope(id, requested, inputs),
    );

  const created = await store.runs.create({
    id,
    dedupeKey: request.dedupeKey,
    requested,
    inputs: inputsBlob,
    skill: jsonBlob(skill.source),
    reserve: actor.via === 'cli' ? holder : undefined,
    maxQueued: config.limits.queued_runs,
  });
  if (created) return created;
  throw new SkillrailError(
    'limit_exceeded',
    `The queue is full, with ${count(config.limits.queued_runs, 'run')}.`,
    {
      fix: 'Try again later, or raise limits.queued_runs in the config.',
    },
  );
}

function planOf(skill: Skill): RunRequested['plan'] {
  return [
    ...stepsOf(skill.steps).map(({ id, description }) => ({ id, description })),
    ...stepsOf(skill.finally).map(({ id, description }) => ({
      id,
      description,
      cleanup: true as const,
    })),
  ];
}
