import type { Skill, SkillSource } from '../catalog/skill.js';
import type { Promotion } from '../core/autonomy.js';
import { deadline } from '../core/deadline.js';
import {
  messageOf,
  StateUnavailable,
  toRunError,
  expectedError,
  type RunError,
} from '../core/errors.js';
import type { Hash } from '../core/hash.js';
import { pauseFor } from '../core/pause.js';
import type { Identity } from '../core/people.js';
import { endStatusOf } from '../core/run.js';
import { postingToolsOf } from '../core/tool.js';
import { cancellation, outOfTime } from '../gateway/budget.js';
import { promotionsFor } from '../gateway/step-approval.js';
import type { Store } from '../store/index.js';
import { giveUp } from '../store/journal/give-up.js';
import { Journal, type Observer } from '../store/journal/journal.js';
import type { Lease } from '../store/journal/lease.js';
import { LeaseLost } from '../store/log/writer.js';
import { advance, end, park } from './advance.js';
import {
  crashLoop,
  isBeyondCleanup,
  isSuspect,
  recordCrash,
  withUnfinishedWrites,
} from './crash-loop.js';
import { tellAdmins } from './finally/admins.js';
import { followAnswers } from './finally/answers.js';
import { needsCleanup } from './finally/owed.js';
import type { Isolation } from './isolation/index.js';
import type { Engine } from './step/context.js';
import { Variables } from './step/scope.js';

/** A worker's means to interrupt a run that it holds. */
export interface Controls {
  cancel: AbortController;
  abandon: AbortController;
  shouldHandBack: () => boolean;
}

export interface RunnerParts extends Engine {
  store: Store;
  compile(source: SkillSource): Skill;
  observe?: Observer;
  /** Without isolation, a run suspected of crashing is run like any other. */
  isolation?: Isolation;
}

/** Sets a claimed run up from its log, and lets it advance. */
export class Runner {
  readonly #parts: RunnerParts;
  readonly #pinned = new Map<Hash, Skill>();

  constructor(parts: RunnerParts) {
    this.#parts = parts;
  }

  async run(lease: Lease, controls: Controls): Promise<void> {
    const { clock, secrets } = this.#parts;
    try {
      await this.#run(lease, controls);
    } catch (error) {
      if (error instanceof LeaseLost || error instanceof StateUnavailable) throw error;
      const message = secrets.redactText(
        `Skillrail could not go on with it (${messageOf(error)}).`,
      );
      controls.abandon.abort(new LeaseLost());
      await recordCrash(lease, clock.now(), message, 'let_lease_lapse');
      throw error;
    }
  }

  async #run(lease: Lease, controls: Controls): Promise<void> {
    const { cancel, abandon, shouldHandBack } = controls;
    const engine = this.#parts;
    const { store, clock, roles } = engine;
    const state = await store.runs.load(lease.runId);
    const journal = new Journal(state, lease, store.blobs, clock, engine.observe);
    const { concurrencyKey, requester, budget, refusal } = state.requested;

    if (refusal) return end(journal, refusal);
    if (isBeyondCleanup(state)) return this.#giveUp(journal, crashLoop(state));
    if (engine.isolation && isSuspect(state)) {
      const finding = await engine.isolation.run({ lease, journal, controls });
      if (finding.kind === 'let_go') return;
      if (finding.kind === 'crashed') {
        const message = `With no other run beside it, its process ${finding.fault}.`;
        return recordCrash(lease, clock.now(), engine.secrets.redactText(message), 'retry_now');
      }
    }
    if (state.cancelledBy) cancel.abort(cancellation());
    if (concurrencyKey !== undefined && !state.concluded) {
      const turn = await lease.askForTurn(concurrencyKey, postingToolsOf(engine.tools.values()));
      // The run has not begun, so there is nothing for `finally` to undo.
      if (turn.isBehind && state.cancelledBy) return end(journal, toRunError(cancellation()));
      if (turn.isBehind) return park(journal, { status: 'queued', until: turn.until });
    }

    let skill: Skill;
    let variables: Variables;
    try {
      skill = await this.#skill(state.requested.skill.hash);
      followAnswers(journal, clock.now(), skill);
      variables = await Variables.load(skill, journal);
    } catch (error) {
      return this.#giveUp(journal, toRunError(expectedError(error)));
    }

    const promotions = promotionsFor(state, await this.#promotionsOf(skill));
    let identity: Promise<Identity> | undefined;
    const overtime = deadline(clock, budget.timeMs - state.spent.timeMs, () =>
      outOfTime(budget.timeMs),
    );
    const run = {
      journal,
      skill,
      identity: () => (identity ??= roles.refresh(requester)),
      isPaused: async () => !!pauseFor(await store.pauses.list(), skill.name),
      promotions,
      cleaningUp: false,
      abandoned: abandon.signal,
      overtime: overtime.signal,
      cancelled: cancel.signal,
    };
    try {
      await advance({ engine, run, variables, shouldHandBack });
    } finally {
      overtime.clear();
    }
  }

  /** For a run whose skill cannot be run at all. It ends once no clean-up is owed. */
  async #giveUp(journal: Journal, cause: RunError): Promise<void> {
    const engine = this.#parts;
    const { state } = journal;
    followAnswers(journal, engine.clock.now());
    if (state.requested.plan.some(({ id }) => !state.steps.get(id)?.finished)) {
      const error = withUnfinishedWrites(state, cause);
      const isNeeded = needsCleanup(state, engine.tools);
      await giveUp(
        journal,
        { status: endStatusOf(error), error },
        (step) => isNeeded || !!state.cleanups.of(step),
      );
    }
    const owing = await tellAdmins(engine, journal);
    return owing ? park(journal, owing) : end(journal, state.concluded?.error ?? cause);
  }

  async #promotionsOf(skill: Skill): Promise<Promotion[]> {
    const found = this.#parts.hooks.flatMap((hook) => hook.promotions?.(skill) ?? []);
    return (await Promise.all(found)).flat();
  }

  async #skill(hash: Hash): Promise<Skill> {
    const known = this.#pinned.get(hash);
    if (known) return known;
    const source = await this.#parts.store.blobs.json<SkillSource>(hash);
    // After a restart a whole backlog waits for the source together, and must not each compile it.
    const skill = this.#pinned.get(hash) ?? this.#parts.compile(source);
    this.#pinned.set(hash, skill);
    return skill;
  }
}
