import type { Skill } from '../../catalog/index.js';
import type { JsonObject } from '../../core/json.js';
import type { Identity } from '../../core/people.js';
import type { RunId } from '../../core/run.js';
import { newRun } from '../../service/new-run.js';
import type { ServiceParts } from '../../service/parts.js';
import type { RunState } from '../../store/run-state/index.js';
import { STEP, suggestingSkill, type Choice } from './built-in-skill.js';
import type { Question } from './suggest.js';

/** The model step's timeout, plus some time in the queue. */
const TIMEOUT_MS = 20_000;
const POLL_MS = 50;

interface ModelAnswer {
  id: RunId;
  /** Skills that the model was shown, without repeats. The inputs are not checked yet. */
  picks: { skill: Skill; inputs: JsonObject }[];
  withoutModel?: string;
}

/** Returns undefined for a repeated question. Even with no model a run is made, to detect repeats. */
export async function askModel(
  parts: ServiceParts,
  { words, actor, dedupeKey, closing }: Question,
  requester: Identity,
  skills: Skill[],
): Promise<ModelAnswer | undefined> {
  const { store, clock, secrets } = parts;
  const order = await newRun(parts, {
    skill: suggestingSkill(parts),
    inputs: { words, skills: JSON.stringify(secrets.redact(skills.map(describe))) },
    requester,
    via: actor.via,
    dedupeKey,
    unattended: true,
  });
  const { id } = order;
  if ((await store.runs.create(order)) !== id) return undefined;

  const giveUpAt = clock.monotonic() + TIMEOUT_MS;
  while (!(await store.leases.isAtRest(id))) {
    const isStopping = !!closing?.aborted;
    if (
      (isStopping || clock.monotonic() > giveUpAt) &&
      (await store.runs.requestCancel(id, actor))
    ) {
      const withoutModel = isStopping ? 'the bot is stopping' : 'the bot is too busy to ask one';
      return { id, picks: [], withoutModel };
    }
    await clock.sleep(POLL_MS);
  }

  const run = await store.runs.load(id);
  const step = run.steps.get(STEP)?.finished;
  if (step?.status !== 'done' || step.origin !== 'live')
    return { id, picks: [], withoutModel: whyNoModel(run) };
  return { id, picks: picksAmong(skills, await store.blobs.json<Choice>(step.outputs)) };
}

/** The only fields of a skill that the model sees. */
function describe({ name, description, inputs }: Skill): object {
  return { name, description, inputs };
}

function picksAmong(skills: Skill[], { suggestions }: Choice): ModelAnswer['picks'] {
  return suggestions.flatMap(({ skill: name, inputs }, index) => {
    const skill = skills.find((shown) => shown.name === name);
    if (!skill || suggestions.findIndex((other) => other.skill === name) < index) return [];
    return [{ skill, inputs: Object.fromEntries(inputs.map(({ name, value }) => [name, value])) }];
  });
}

function whyNoModel({ status, steps, requested }: RunState): string {
  if (requested.refusal) return 'all skills are paused';
  if (status === 'denied') return 'the call was not allowed';
  if (status === 'limit_exceeded') return 'the call would have passed a limit';
  if (status !== 'completed') return 'the model call failed';
  const step = steps.get(STEP)?.finished;
  return (step?.origin === 'fallback' && step.fact) || 'there was nothing to ask one';
}
