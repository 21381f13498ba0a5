import { levelFor, automaticFixNamespace, type Skill } from '../catalog/index.js';
import type { RenderedFollowUp, TriggerContext } from '../core/alert.js';
import { SkillrailError } from '../core/errors.js';
import { isSamePerson, type Actor } from '../core/people.js';
import type { Conversation, RunId } from '../core/run.js';
import type { RunState } from '../store/run-state/index.js';
import { privateSourcesOf } from '../store/run-state/private-sources.js';
import { alreadyStarted } from '../store/runs/unconfirmed.js';
import { audited, type ServiceParts } from './parts.js';
import { startRun } from './start-run.js';

const RUN_IT_YOURSELF = '/skillrail shows what you can run yourself.';

interface OfferedSkill {
  index: number;
  offer: RenderedFollowUp;
  skill: Skill;
}

/** Undefined once retention has dropped the run's content. */
export async function triggerOf(
  { store }: ServiceParts,
  { id, requested }: RunState,
): Promise<TriggerContext | undefined> {
  return requested.trigger === undefined || (await store.retention.droppedAt(id))
    ? undefined
    : store.blobs.json<TriggerContext>(requested.trigger);
}

/** A completed run's follow-ups, without those that write if its alert's environment is now L1. */
export async function offeredBy(parts: ServiceParts, run: RunState): Promise<OfferedSkill[]> {
  if (!run.ended?.offers || (await parts.store.retention.droppedAt(run.id))) return [];
  const offers = await parts.store.blobs.json<RenderedFollowUp[]>(run.ended.offers);
  const trigger = await triggerOf(parts, run);
  const readsOnly =
    !!trigger?.fingerprint &&
    levelFor(parts.config.alerts, trigger.environment ?? undefined) === 'L1';
  return offers.flatMap((offer, index) => {
    const skill = parts.catalog().skills.find(({ name }) => name === offer.skill);
    if (!skill || (readsOnly && skill.writes)) return [];
    const needsClick = !run.requested.parent && trigger && whyNotAutomatic(parts, trigger, offer);
    return [{ index, offer: { ...offer, ...(needsClick && { needsClick }) }, skill }];
  });
}

function whyNotAutomatic(
  { config }: ServiceParts,
  trigger: TriggerContext,
  offer: RenderedFollowUp,
): string | undefined {
  const { sender } = trigger;
  if (!sender || sender.named || !automaticFixNamespace(config.alerts, trigger, offer))
    return undefined;
  return `/${offer.skill} was not run automatically: the alert is from ${sender.id}, and the trigger does not name that sender under "from".`;
}

/** The dedupe key is the same for everyone, so two people cannot start one follow-up twice. */
export function followUpKey(parent: RunId, index: number): string {
  return `follow-up:${parent}:${index}`;
}

export async function startFollowUp(
  parts: ServiceParts,
  id: RunId,
  index: number,
  actor: Actor,
  conversation?: Conversation,
): Promise<RunId> {
  const { store } = parts;
  const parent = await store.runs.load(id);
  await store.retention.assertKept(id, RUN_IT_YOURSELF);
  const { offer } = await audited(
    parts,
    { action: 'start', actor, subject: `follow-up of ${id}` },
    async () => {
      const offered = (await offeredBy(parts, parent)).find(
        (candidate) => candidate.index === index,
      );
      if (offered) return offered;
      throw new SkillrailError('denied', 'That follow-up is no longer on offer.', {
        fix: RUN_IT_YOURSELF,
      });
    },
  );

  const { dedupeKey, replaces } = await nextTry(parts, followUpKey(id, index));
  const request = {
    skill: offer.skill,
    inputs: offer.inputs,
    actor,
    dedupeKey,
    conversation: conversation ?? parent.requested.conversation,
  };
  const privateSources = privateSourcesOf(parent);
  const started = await startRun(parts, request, {
    parent: id,
    trigger: await triggerOf(parts, parent),
    replaces,
    ...(privateSources.length > 0 && { privateSources }),
  });
  // Simultaneous clicks share a key, and the run belongs to the first.
  const run = await store.runs.load(started);
  if (!isSamePerson(run.requested.requester, actor)) throw alreadyStarted(run);
  return started;
}

/** Each try's key names the previous try, so only one run can replace it. */
async function nextTry(
  parts: ServiceParts,
  firstKey: string,
  replaces?: RunId,
): Promise<{ dedupeKey: string; replaces?: RunId }> {
  const dedupeKey = replaces ? `${firstKey}:after:${replaces}` : firstKey;
  const taken = await parts.store.runs.idByKey(dedupeKey);
  return taken ? nextTry(parts, firstKey, taken) : { dedupeKey, replaces };
}
