import { SkillrailError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { isSamePerson, type Actor } from '../core/people.js';
import type { RunId } from '../core/run.js';
import type { RunState } from '../store/run-state/index.js';
import type { ServiceParts } from './parts.js';
import { isPrivateRun } from './privacy.js';
import { toDocument, toWithheldDocument, type RunDocument } from './run-document.js';
import { toView } from './to-view.js';

export async function readRun(parts: ServiceParts, id: RunId, actor: Actor): Promise<RunDocument> {
  const reader = await parts.roles.identifyActor(actor);
  // Loaded once, so that no confidential result can arrive between the check and the read.
  const run = await parts.store.runs.load(id);
  const { standing, roles } = reader;
  const isRequester = standing !== 'deactivated' && isSamePerson(reader, run.requested.requester);
  const isAdmin = (standing === 'member' || standing === 'service') && roles.includes('admin');
  if (!isRequester && !isAdmin) {
    throw new SkillrailError('denied', 'Only its requester, or an admin, can read a run.');
  }
  const view = await toView(parts, run);
  return !isRequester && (view.confidential || (await isPrivateRun(parts, run)))
    ? toWithheldDocument(view)
    : toDocument(view, await outputsOf(parts, run));
}

export async function outputsOf({ store }: ServiceParts, run: RunState): Promise<JsonObject> {
  if (await store.retention.droppedAt(run.id)) return {};
  const all: JsonObject = {};
  for (const { finished } of run.steps.values()) {
    const outputs = finished ? await store.blobs.json<JsonObject>(finished.outputs) : {};
    // When branches declare the same name, the branch that ran wins.
    for (const [name, value] of Object.entries(outputs)) all[name] = value ?? all[name] ?? null;
  }
  return all;
}
