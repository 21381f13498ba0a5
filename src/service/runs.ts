import { SkillrailError } from '../core/errors.js';
import { isAdmin, isSamePerson, OPERATOR, type Actor } from '../core/people.js';
import { statusInWords } from '../core/request.js';
import type { RunId } from '../core/run.js';
import { giveUpCleanups } from './cleanups.js';
import { assertCliMayDecide, decide, findRequest, whyMayNotDecide } from './decisions.js';
import { startFollowUp } from './follow-ups.js';
import { audited, type ServiceParts } from './parts.js';
import { isPrivateRun, toViewForOthers } from './privacy.js';
import { outputsOf, readRun } from './read-run.js';
import type { RunView } from './run-view.js';
import type { Runs } from './service.js';
import { startRun } from './start-run.js';
import { toView } from './to-view.js';
import { viewMessage } from './view-message.js';

export function createRuns(parts: ServiceParts): Runs {
  const { store, roles } = parts;
  const view = async (id: RunId): Promise<RunView> => toView(parts, await store.runs.load(id));

  return {
    view,
    isPrivate: async (id) => isPrivateRun(parts, await store.runs.load(id)),
    start: async (request) => view(await startRun(parts, request)),
    decide: async (requestId, actor, answer) => view(await decide(parts, requestId, actor, answer)),
    followUp: async (...request) => view(await startFollowUp(parts, ...request)),
    cancel: async (id, actor) => view(await cancel(parts, id, actor)),
    list: async (filter) => Promise.all((await store.runs.list(filter)).map(view)),
    owing: async () => Promise.all((await store.runs.owing()).map((run) => toView(parts, run))),
    read: (id, actor) => readRun(parts, id, actor),
    viewMessage: (...request) => viewMessage(parts, ...request),
    outputs: async (id) => outputsOf(parts, await store.runs.load(id)),
    download: ({ artifact }) => store.blobs.bytes(artifact),

    async viewRequest(requestId, actor) {
      const { run, request } = await findRequest(parts, requestId);
      await audited(parts, { action: 'decide', actor, subject: request.id }, async () => {
        const person = await roles.identify(actor.id);
        const objection = whyMayNotDecide(person, request, run);
        if (objection && !isSamePerson(person, run.requested.requester))
          throw new SkillrailError('denied', objection);
      });
      await store.retention.assertKept(run.id);
      return toViewForOthers(parts, run);
    },

    async awaiting(actor) {
      const person = actor && (await roles.identify(actor.id));
      const views: RunView[] = [];
      for (const id of await store.requests.runsWithOpenRequests()) {
        const run = await store.runs.load(id);
        const open = [...run.requests.values()].filter(({ status }) => status === 'open');
        if (open.some((request) => !person || !whyMayNotDecide(person, request, run)))
          views.push(await toView(parts, run));
      }
      return views;
    },
  };
}

async function cancel(parts: ServiceParts, id: RunId, actor: Actor): Promise<RunId> {
  const { store, roles } = parts;
  const run = await store.runs.load(id);
  const { requester } = run.requested;
  await audited(parts, { action: 'cancel', actor, subject: id }, async () => {
    if (actor === OPERATOR || actor.id === requester.id) return;
    const person = await roles.identify(actor.id);
    if (isSamePerson(person, requester) || isAdmin(person)) return;
    throw new SkillrailError(
      'denied',
      'Only the person who started a run, or an admin, can cancel it.',
    );
  });
  const owes = run.cleanups.owed.length > 0;
  if (owes) {
    await audited(parts, { action: 'cancel', actor, subject: id }, async () =>
      assertCliMayDecide(parts, actor),
    );
    await giveUpCleanups(parts, run, actor);
  }
  if ((await store.runs.requestCancel(id, actor)) || owes) return id;
  const { status, requests } = await store.runs.load(id);
  throw new SkillrailError(
    'conflict',
    `That run has already ended (${statusInWords(status, requests.values())}), so there is nothing to cancel.`,
  );
}
