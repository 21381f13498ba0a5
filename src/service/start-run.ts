import { assertSetUp, checkInputs } from '../catalog/index.js';
import { SkillrailError } from '../core/errors.js';
import type { RunRequested } from '../core/events.js';
import type { RunId } from '../core/run.js';
import { newRun, type NewRunOptions } from './new-run.js';
import { audited, type ServiceParts } from './parts.js';
import type { RunRequest } from './service.js';
import { authorizeStart } from './skills.js';

export async function startRun(
  parts: ServiceParts,
  request: RunRequest,
  lineage?: Pick<NewRunOptions, 'parent' | 'trigger' | 'privateSources' | 'replaces'>,
): Promise<RunId> {
  const { config, store, secrets } = parts;
  const { actor, dedupeKey, conversation } = request;
  const { skill, requester } = await authorizeStart(parts, request.skill, actor);
  if (!parts.isIntercepted) assertSetUp(skill, !!request.dryRun);
  const inputs = secrets.redact(checkInputs(skill, request.inputs, config.limits));
  const dryRun = request.dryRun || undefined;
  const run = await newRun(parts, {
    skill,
    inputs,
    requester,
    via: actor.via,
    dedupeKey,
    conversation,
    dryRun,
    ...lineage,
  });
  const id = await audited(parts, { action: 'start', actor, subject: skill.name }, () =>
    store.runs.create(run),
  );
  // Only API clients choose their own keys, and so can reuse one by mistake.
  if (id !== run.id && actor.via === 'api') {
    assertSameRequest(id, (await store.runs.load(id)).requested, run.requested);
  }
  return id;
}

function assertSameRequest(id: RunId, first: RunRequested, repeat: RunRequested): void {
  if (first.skill.name === repeat.skill.name && first.inputs === repeat.inputs) return;
  throw keyConflict(id);
}

export function keyConflict(id: RunId): SkillrailError {
  return new SkillrailError(
    'conflict',
    `That idempotency key started run ${id}, with another skill or other inputs.`,
    { fix: 'Use a new key for a new request.' },
  );
}
