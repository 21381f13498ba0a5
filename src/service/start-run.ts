import { checkInputs } from '../catalog/index.js';
import type { RunId } from '../core/run.js';
import { newRun, type Order } from './new-run.js';
import type { ServiceParts } from './parts.js';
import type { RunRequest } from './service.js';
import { admit } from './skills.js';

export async function startRun(
  parts: ServiceParts,
  request: RunRequest,
  lineage?: Pick<Order, 'parent' | 'trigger'>,
): Promise<RunId> {
  const { config, store, secrets } = parts;
  const { actor, dedupeKey, conversation } = request;
  const { skill, requester } = await admit(parts, request.skill, actor);
  const inputs = secrets.redact(checkInputs(skill, request.inputs, config.limits));
  const dryRun = request.dryRun || undefined;
  return store.runs.create(
    newRun(parts, {
      skill,
      inputs,
      requester,
      via: actor.via,
      dedupeKey,
      conversation,
      dryRun,
      ...lineage,
    }),
  );
}
