import { isAdmin, isSamePerson, type Actor } from '../core/people.js';
import { whyMayNotDecide } from './decisions.js';
import type { ServiceParts } from './parts.js';
import { toViewForOthers } from './privacy.js';
import type { CleanupView, RequestView, RunView } from './run-view.js';
import { toView } from './to-view.js';

export interface Backlog {
  total: number;
  oldest: { run: RunView; request: RequestView }[];
}

export interface Owing {
  total: number;
  oldest: { run: RunView; cleanup: CleanupView }[];
}

/** One person's App Home data. Loads only the runs that it returns. */
export interface Home {
  isAdmin(actor: Actor): Promise<boolean>;
  /** The open requests that the actor may decide and has not answered. */
  backlog(actor: Actor, limit: number): Promise<Backlog>;
  /** The clean-ups that the actor's runs owe. An admin gets everyone's. */
  owing(actor: Actor, limit: number): Promise<Owing>;
  /** Newest first, without the bot's built-in skills. */
  recentRuns(actor: Actor, limit: number): Promise<RunView[]>;
}

export function createHome(parts: ServiceParts): Home {
  const { store, catalog, roles } = parts;
  return {
    isAdmin: async (actor) => isAdmin(await roles.identify(actor.id)),

    async backlog(actor, limit) {
      const person = await roles.identify(actor.id);
      const { total, oldest } = await store.requests.waitingFor(person, limit);
      const backlog: Backlog = { total, oldest: [] };
      for (const { id, runId } of oldest) {
        const state = await store.runs.load(runId);
        // Only a write in doubt shows run details that may be private.
        const isDoubt = state.requests.get(id)?.kind === 'attention';
        const run = await (isDoubt ? toViewForOthers : toView)(parts, state);
        const [asked, request] = [state.requests.get(id), run.requests.find((it) => it.id === id)];
        // The index only narrows the search. The log decides who may see a request.
        if (request && asked?.status === 'open' && !whyMayNotDecide(person, asked, state))
          backlog.oldest.push({ run, request });
        else backlog.total--;
      }
      return backlog;
    },

    async owing(actor, limit) {
      const person = await roles.identify(actor.id);
      const states = (await store.runs.owing()).filter(
        ({ requested }) => isAdmin(person) || isSamePerson(person, requested.requester),
      );
      const runs = await Promise.all(states.slice(0, limit).map((run) => toView(parts, run)));
      return {
        total: states.reduce((sum, { cleanups }) => sum + cleanups.owed.length, 0),
        oldest: runs
          .flatMap((run) => run.owed.map((cleanup) => ({ run, cleanup })))
          .slice(0, limit),
      };
    },

    async recentRuns(actor, limit) {
      const skills = [...catalog().skills.map(({ name }) => name), ...catalog().withheld];
      const ids = await store.runs.list({ requester: actor.id, skills, limit });
      return Promise.all(ids.map(async (id) => toView(parts, await store.runs.load(id))));
    },
  };
}
