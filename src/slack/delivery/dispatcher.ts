import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { messageOf, SkillrailError, expectedError } from '../../core/errors.js';
import type { RunId } from '../../core/run.js';
import type { RunView } from '../../service/run-view.js';
import type { Runs } from '../../service/service.js';
import { newlyReferred } from './chat.js';
import type { DeliveryContext } from './context.js';
import { isDue, isSettled, type Outgoing } from './outgoing.js';
import { planMessages } from './plan.js';

type Dependencies = DeliveryContext & { runs: Runs };

interface StaleRun {
  /** The last planned version. Cleared when the run's deliveries change, to plan again. */
  planned?: number | undefined;
  /** Messages in flight, each with its latest content. */
  underway: Map<string, Outgoing>;
  notBefore: number;
  /** Until then, a change found by polling waits for the update in flight. */
  throttledUntil?: number;
}

// Changes made by another process raise no signal here.
const POLL_MS = 500;
// In an alert storm each repeat changes a count, far faster than Slack takes updates.
const THROTTLE_MS = 5000;
const LONGEST_BACKOFF_MS = 15_000;

/** Compares each stale run with what was sent, and starts a sender for each difference. */
export class Dispatcher {
  readonly #dependencies: Dependencies;
  readonly #stale = new Map<RunId, StaleRun>();
  readonly #tasks = new Set<Promise<void>>();
  #nudge = new AbortController();

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Resolves after the signal aborts, once the calls in flight are answered and recorded. */
  async run(): Promise<void> {
    const { outbox, clock, log, signal } = this.#dependencies;
    const stopListening = outbox.onChange((runId) => this.#replan(runId));
    signal.addEventListener('abort', () => this.#nudge.abort());
    while (!signal.aborted) {
      this.#nudge = new AbortController();
      await this.#sweep().catch((error: unknown) =>
        log.error({ error: messageOf(error) }, 'The outbox could not be read'),
      );
      await clock.sleep(POLL_MS, this.#nudge.signal).catch(() => yieldToOthers());
    }
    stopListening();
    await Promise.all(this.#tasks);
  }

  #replan(runId: RunId): void {
    const run = this.#stale.get(runId);
    if (run) run.planned = undefined;
    this.#nudge.abort();
  }

  async #sweep(): Promise<void> {
    const { outbox, clock, log, signal } = this.#dependencies;
    for (const { id, version } of await outbox.staleRuns()) {
      const run: StaleRun = this.#stale.get(id) ?? { underway: new Map(), notBefore: 0 };
      this.#stale.set(id, run);
      if (run.planned === version || clock.monotonic() < run.notBefore || signal.aborted) continue;
      if (run.planned !== undefined && clock.monotonic() < (run.throttledUntil ?? 0)) continue;
      run.planned = version;
      try {
        await this.#plan(id, run);
      } catch (error) {
        log.error({ run: id, error: messageOf(error) }, 'A run could not be shown in Slack');
        run.planned = undefined;
        run.notBefore = clock.monotonic() + LONGEST_BACKOFF_MS;
      }
      await yieldToOthers();
    }
  }

  async #plan(id: RunId, run: StaleRun): Promise<void> {
    const { outbox, runs, clock } = this.#dependencies;
    const view = await this.#inParentsThread(await runs.view(id));
    if (!view) {
      run.planned = undefined;
      return;
    }
    const known = await outbox.deliveries(id);
    for (const post of newlyReferred(view, known)) await outbox.save(id, post);
    const deliveries = new Map(known.map((delivery) => [delivery.key, delivery]));
    for (const outgoing of planMessages(await this.#forOthers(view, run), known)) {
      const isNew = !run.underway.has(outgoing.key);
      if (isNew && !isDue(outgoing, deliveries.get(outgoing.key))) continue;
      run.underway.set(outgoing.key, outgoing);
      if (!isNew) continue;
      const task = this.#deliver(id, () => run.underway.get(outgoing.key) ?? outgoing).then(() => {
        this.#tasks.delete(task);
        run.underway.delete(outgoing.key);
        this.#replan(id);
      });
      this.#tasks.add(task);
    }
    const isCounting = view.endedAt !== undefined && (view.alert?.count ?? 0) > 1;
    run.throttledUntil = isCounting ? clock.monotonic() + THROTTLE_MS : undefined;
    // A sender that finished during planning may have unblocked the next message.
    if (run.underway.size > 0 || run.planned === undefined) return;
    await outbox.markShown(id, view.version);
    this.#stale.delete(id);
  }

  /** An error leaves the run's conversation only once Slack confirms the conversation is public. */
  async #forOthers(view: RunView, run: StaleRun): Promise<RunView> {
    const { runs, clock } = this.#dependencies;
    const tellsOthers =
      (!!view.onFailure && !!view.error) ||
      view.requests.some(({ kind, outcome }) => kind === 'attention' || outcome);
    if (!tellsOthers) return view;
    try {
      return { ...view, isFromPrivate: await runs.isPrivate(view.id) };
    } catch (error) {
      if (!expectedError(error).isTransient) return { ...view, isFromPrivate: true };
      run.planned = undefined;
      run.notBefore = clock.monotonic() + POLL_MS;
      return { ...view, isFromPrivate: true, onFailure: undefined };
    }
  }

  /** Puts an automatic fix in its parent's thread. Undefined until that thread exists. */
  async #inParentsThread(view: RunView): Promise<RunView | undefined> {
    const { automatic, parent, conversation } = view;
    if (!automatic || !parent || !conversation || conversation.thread) return view;
    const root = await this.#dependencies.outbox.delivery(parent, 'status');
    if (!isSettled(root)) return undefined;
    return root?.channel
      ? { ...view, conversation: { channel: root.channel, thread: root.id } }
      : view;
  }

  async #deliver(runId: RunId, latest: () => Outgoing): Promise<void> {
    const { senderFor, clock, log, signal } = this.#dependencies;
    for (let waitMs = 500; !signal.aborted; waitMs = Math.min(waitMs * 2, LONGEST_BACKOFF_MS)) {
      try {
        return await senderFor(runId, latest).deliver();
      } catch (error) {
        if (signal.aborted) return;
        const fields = { run: runId, key: latest().key, error: messageOf(error), waitMs };
        log.warn(fields, 'A Slack message is delayed');
        const askedMs = error instanceof SkillrailError ? error.retryAfterMs : undefined;
        await clock.sleep(Math.max(waitMs, askedMs ?? 0), signal).catch(() => {});
      }
    }
  }
}
