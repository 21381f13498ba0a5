import { isDeepStrictEqual } from 'node:util';
import { SkillrailError, toRunError, expectedError, type RunError } from '../core/errors.js';
import type { Actor } from '../core/people.js';
import { endStatusOf, type RunId } from '../core/run.js';
import { LookupUnavailable, WAITING_FOR_ROLES } from '../gateway/lookups.js';
import type { HeldRequest, HeldRequests } from '../store/delivery/held-requests.js';
import type { ServiceParts } from './parts.js';
import { errorLine, type RunDocument } from './run-document.js';
import type { RunRequest } from './service.js';
import { keyConflict, startRun } from './start-run.js';

const RETRY_MS = 2000;

interface HeldStart {
  request: RunRequest;
  /** Why no run was started. */
  error?: RunError;
}

/** Stores API and MCP requests during a role lookup outage, since those clients cannot wait. */
export interface HeldStarts {
  /** Like `runs.start`. If Slack does not answer, holds the request under its future run's id. */
  start(request: RunRequest): Promise<RunId>;
  /** The actor's own held request, if it has no run. */
  find(id: RunId, actor: Actor): Promise<RunDocument | undefined>;
  /** Starts or refuses the held requests that are due, if Slack now answers. */
  resume(): Promise<void>;
}

export function createHeldStarts(parts: ServiceParts): HeldStarts {
  const { store, config, clock, ids, secrets } = parts;
  const held = store.held<HeldStart>('start');

  return {
    async start(asked) {
      const key = asked.dedupeKey;
      const request = (): RunRequest => ({ ...asked, inputs: secrets.redact(asked.inputs) });
      let first = await held.find('key', key);
      try {
        if (!first) return await startRun(parts, asked);
      } catch (error) {
        // A repeat of a request that already has a run is not held.
        if (!(error instanceof LookupUnavailable) || (await store.runs.idByKey(key))) throw error;
        first = await held.add(
          { id: ids.next(), receivedAt: clock.now(), data: { request: request() } },
          { key, dueInMs: RETRY_MS / 2, most: config.limits.queued_runs },
        );
      }
      const { skill, inputs } = first.data.request;
      if (skill === asked.skill && isDeepStrictEqual(inputs, request().inputs)) return first.id;
      throw keyConflict(first.id);
    },

    async find(id, actor) {
      const found = await held.find('id', id);
      if (!found || !isDeepStrictEqual(found.data.request.actor, actor)) return undefined;
      return documentOf(found, clock.now());
    },

    async resume() {
      await Promise.all((await held.take(RETRY_MS)).map((due) => resumeOne(parts, held, due)));
    },
  };
}

async function resumeOne(
  parts: ServiceParts,
  held: HeldRequests<HeldStart>,
  { id, receivedAt, data: { request } }: HeldRequest<HeldStart>,
): Promise<void> {
  const limitMs = parts.config.limits.lookup_time * 1000;
  try {
    const made = await parts.store.runs.idByKey(request.dedupeKey);
    if (!made && parts.clock.now() - receivedAt >= limitMs) {
      const cause = `Slack did not say what ${request.actor.id} may run.`;
      throw new LookupUnavailable(cause, undefined).afterWaiting(limitMs);
    }
    const runId = made ?? (await startRun({ ...parts, ids: { next: () => id } }, request));
    if (runId !== id)
      throw new SkillrailError('conflict', `A repeat of this request started run ${runId}.`);
    await held.remove(id);
  } catch (error) {
    if (error instanceof LookupUnavailable) return;
    await held.close(id, {
      request: { ...request, inputs: {} },
      error: toRunError(expectedError(error)),
    });
  }
}

/** Includes no details of the skill, which the sender may not be allowed to see. */
function documentOf(
  { id, data: { request, error } }: HeldRequest<HeldStart>,
  now: number,
): RunDocument {
  const nextTry = new Date(now + RETRY_MS).toISOString();
  return {
    run_id: id,
    skill: request.skill,
    requester: request.actor.id,
    status: error ? endStatusOf(error) : 'waiting',
    outputs: {},
    message: null,
    error: error ? errorLine(error) : null,
    error_code: error?.code ?? null,
    approval_id: null,
    total_cost_usd: 0,
    total_api_calls: 0,
    labels: [],
    steps: [],
    artifacts: [],
    ...(!error && { waiting: [{ step: '', reason: WAITING_FOR_ROLES, next_try_at: nextTry }] }),
  };
}
